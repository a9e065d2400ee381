#include "session/ring/trigger_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace evtrace::inline v1::collect {
namespace {

constexpr std::size_t most_open_spans = 1 << 17;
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

const trigger_watch::type_facts& trigger_watch::facts_of(const event_type& type) {
  const auto [entry, is_new] = types_.try_emplace(&type);
  if (!is_new) return entry->second;
  for (const trigger& candidate : triggers_) {
    if (concerns(candidate, type)) entry->second.triggers.push_back(&candidate);
  }
  entry->second.span =
      span_numbers_.try_emplace(type.provider + "/" + type.span, span_numbers_.size())
          .first->second;
  return entry->second;
}

void trigger_watch::see(const writer_context& writer, const event_type& type, std::uint64_t time) {
  const type_facts& facts = facts_of(type);
  const std::uint32_t process_id = writer.thread.process_id;
  for (const trigger* concerned : facts.triggers) {
    if (concerned->kind != trigger_kind::slower) {
      set_off_(*concerned, time, [&] {
        return fmt::format("{}/{} in {}", type.provider, type.name,
                           whereabouts(process_id, writer.activity));
      });
      continue;
    }
    // A scope stays on its thread, but may end in another activity than it began in.
    const guid activity = type.definition != nullptr ? writer.activity : guid{};
    const std::uint64_t thread =
        activity == guid{} ? std::uint64_t{process_id} << 32 | writer.thread.thread_id : 0;
    follow_span({concerned, facts.span, activity, thread},
                {&type, time, process_id, writer.activity});
  }
}

void trigger_watch::follow_span(const span_key& key, const open_span& edge) {
  if (edge.type->edge == model::scope_edge::enter) {
    if (open_.size() < most_open_spans) open_.emplace(key, edge);
    return;
  }
  auto latest = open_.upper_bound(key);
  if (latest == open_.begin() || (--latest)->first != key) return;
  if (edge.since - latest->second.since > key.limit->bound_ns)
    tell_of(*key.limit, latest->second, edge.since, true);
  open_.erase(latest);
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
  std::erase_if(open_, [&](const auto& entry) {
    const auto& [key, span] = entry;
    if (time - span.since <= key.limit->bound_ns) return false;
    tell_of(*key.limit, span, time, false);
    return true;
  });
}

void trigger_watch::tell_of(const trigger& limit, const open_span& span, std::uint64_t time,
                            bool has_ended) const {
  set_off_(limit, time, [&] {
    return fmt::format("{}/{} in {}, which {} {:.1f} ms", span.type->provider, span.type->span,
                       whereabouts(span.process_id, span.activity),
                       has_ended ? "took" : "had not ended after",
                       static_cast<double>(time - span.since) / 1e6);
  });
}

}  // namespace evtrace::inline v1::collect
