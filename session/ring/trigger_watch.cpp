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
             (type.definition != nullptr &&
              parse_number(candidate.pattern) == type.header.descriptor.id);
    case trigger_kind::slower:
      return type.edge != model::scope_edge::none &&
             detail::event_label{.provider = type.provider, .name = type.span}.is_named(
                 candidate.pattern);
    case trigger_kind::crash: break;
  }
  return false;
}

const std::vector<const trigger*>& trigger_watch::triggers_of(const event_type& type) {
  const auto [entry, is_new] = by_type_.try_emplace(&type);
  if (!is_new) return entry->second;
  for (const trigger& candidate : triggers_) {
    if (!concerns(candidate, type)) continue;
    entry->second.push_back(&candidate);
    if (candidate.kind == trigger_kind::slower)
      shortest_bound_ = std::min(shortest_bound_, candidate.bound_ns);
  }
  return entry->second;
}

void trigger_watch::look_at(const seen_event& seen) {
  const event_type& type = *seen.event.type;
  const writer_context& writer = seen.writer;
  const std::vector<const trigger*>& concerned = triggers_of(type);
  for (const trigger* const next : concerned) {
    if (next->kind == trigger_kind::slower) continue;
    set_off_({*next, seen.time, writer.thread.process_id, writer.activity, seen.is_left_out,
              seen.span, [&] {
                return fmt::format("{}/{} in {}", type.provider, type.name,
                                   whereabouts(writer.thread.process_id, writer.activity));
              }});
  }
  if (seen.span != nullptr && type.edge == model::scope_edge::leave)
    check_age(*seen.span, seen.time, true);
  type.unheeded_for = UINT64_MAX;
  for (const trigger* const next : concerned)
    type.unheeded_for = std::min(type.unheeded_for, next->bound_ns);
  if (concerned.empty()) by_type_.erase(&type);
}

void trigger_watch::see(const process_ending& ending, std::uint64_t time) const {
  const auto found = std::ranges::find(triggers_, trigger_kind::crash, &trigger::kind);
  if (found == triggers_.end() || !is_crash(ending.signal)) return;
  set_off_({*found, time, ending.process_id, {}, false, nullptr, [&] {
              return fmt::format("the end of {} (process {}): {}", ending.name, ending.process_id,
                                 ending.how());
            }});
}

void trigger_watch::see_time(std::uint64_t time, const open_span_list& open) {
  if (time < next_look_ || shortest_bound_ == UINT64_MAX) return;
  next_look_ = time + look_period_ns;
  open.for_each([&](open_span_list::entry& span) { check_age(span, time, false); });
}

void trigger_watch::check_age(open_span_list::entry& span, std::uint64_t time, bool has_ended) {
  const std::uint64_t age = time - span.since;
  if (age <= shortest_bound_ || span.type->unheeded_for == UINT64_MAX) return;
  const std::uint64_t earlier_age = std::exchange(span.checked_age, age);
  const std::uint32_t process = span.stack->thread.process;
  for (const trigger* const limit : triggers_of(*span.type)) {
    if (limit->kind != trigger_kind::slower || limit->bound_ns < earlier_age ||
        age <= limit->bound_ns)
      continue;
    set_off_({*limit, time, process, span.activity, span.is_left_out, &span, [&] {
                return fmt::format("{}/{} in {}, which {} {:.1f} ms", span.type->provider,
                                   span.type->span, whereabouts(process, span.activity),
                                   has_ended ? "took" : "had not ended after",
                                   static_cast<double>(age) / 1e6);
              }});
  }
}

}  // namespace evtrace::inline v1::collect
