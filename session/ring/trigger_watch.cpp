#include "session/ring/trigger_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace evtrace::inline v1::collect {
namespace {

constexpr std::uint64_t look_period_ns = 20'000'000;

std::string whereabouts(std::uint32_t process_id, const guid& activity) {
  return fmt::format("process {}{}", process_id,
                     activity != guid{} ? ", activity " + to_string(activity) : "");
}

}  // namespace

bool concerns(const trigger& candidate, const event_type& type) {
  const std::uint8_t level = type.header.descriptor.level;
  switch (candidate.kind) {
    case trigger_kind::level: return level != 0 && level <= candidate.level;
    case trigger_kind::event:
      return type.label().is_named(candidate.pattern) ||
             parse_number(candidate.pattern) == type.header.descriptor.id;
    case trigger_kind::slower:
      return type.edge != model::scope_edge::none &&
             detail::event_label{.provider = type.provider, .name = type.span}.is_named(
                 candidate.pattern);
    case trigger_kind::crash: break;
  }
  return false;
}

bool trigger_watch::needs_events() const {
  return std::ranges::any_of(triggers_,
                             [](const trigger& next) { return next.kind != trigger_kind::crash; });
}

const std::vector<const trigger*>& trigger_watch::triggers_of(const event_type& type) {
  const auto [entry, is_new] = by_type_.try_emplace(&type);
  if (!is_new) return entry->second;
  for (const trigger& candidate : triggers_) {
    if (concerns(candidate, type)) entry->second.push_back(&candidate);
  }
  return entry->second;
}

void trigger_watch::see(const writer_context& writer, const event_type& type, std::uint64_t time) {
  bool is_timed = false;
  for (const trigger* concerned : triggers_of(type)) {
    is_timed = is_timed || concerned->kind == trigger_kind::slower;
    if (concerned->kind == trigger_kind::slower) continue;
    set_off_(*concerned, time, [&] {
      return fmt::format("{}/{} in {}", type.provider, type.name,
                         whereabouts(writer.thread.process_id, writer.activity));
    });
  }
  if (!is_timed) return;
  if (type.edge == model::scope_edge::enter) {
    open_.begin(writer, type, time);
  } else if (open_span_list::entry* const ended = open_.partner_of(writer, type)) {
    check_age(*ended, time, true);
    open_.remove(*ended);
  }
}

void trigger_watch::see(const process_ending& ending, std::uint64_t time) const {
  const auto found = std::ranges::find(triggers_, trigger_kind::crash, &trigger::kind);
  if (found == triggers_.end() || !is_crash(ending.signal)) return;
  set_off_(*found, time, [&] {
    return fmt::format("the end of {} (process {}): {}", ending.name, ending.process_id,
                       ending.how());
  });
}

void trigger_watch::see_time(std::uint64_t time) {
  if (time < next_look_) return;
  next_look_ = time + look_period_ns;
  for (open_span_list::entry* next = open_.oldest(); next != nullptr;) {
    open_span_list::entry& span =
        *std::exchange(next, static_cast<open_span_list::entry*>(next->among_all.newer));
    if (!check_age(span, time, false)) open_.remove(span);
  }
}

bool trigger_watch::check_age(open_span_list::entry& span, std::uint64_t time, bool has_ended) {
  const std::uint64_t age = time - span.since;
  const std::uint64_t earlier_age = std::exchange(span.note, age);
  bool is_awaited = false;
  for (const trigger* const limit : triggers_of(*span.type)) {
    if (limit->kind != trigger_kind::slower || limit->bound_ns < earlier_age) continue;
    is_awaited = is_awaited || age <= limit->bound_ns;
    if (age <= limit->bound_ns) continue;
    set_off_(*limit, time, [&] {
      return fmt::format("{}/{} in {}, which {} {:.1f} ms", span.type->provider, span.type->span,
                         whereabouts(span.stack->thread.process, span.activity),
                         has_ended ? "took" : "had not ended after",
                         static_cast<double>(age) / 1e6);
    });
  }
  return is_awaited;
}

}  // namespace evtrace::inline v1::collect
