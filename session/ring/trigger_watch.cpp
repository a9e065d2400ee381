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
  entry->second.pairing =
      pairings_.try_emplace(type.provider + "/" + type.span, pairings_.size()).first->second;
  entry->second.is_timed = std::ranges::any_of(entry->second.triggers, [](const trigger* next) {
    return next->kind == trigger_kind::slower;
  });
  return entry->second;
}

void trigger_watch::see(const writer_context& writer, const event_type& type, std::uint64_t time) {
  const type_facts& facts = facts_of(type);
  for (const trigger* concerned : facts.triggers) {
    if (concerned->kind == trigger_kind::slower) continue;
    set_off_(*concerned, time, [&] {
      return fmt::format("{}/{} in {}", type.provider, type.name,
                         whereabouts(writer.thread.process_id, writer.activity));
    });
  }
  if (facts.is_timed) follow_span(writer, type, facts, time);
}

void trigger_watch::follow_span(const writer_context& writer, const event_type& type,
                                const type_facts& facts, std::uint64_t time) {
  const span_matching::thread_id thread{0, writer.thread.process_id, writer.thread.thread_id};
  span_matching::span_stack& stack = stacks_[thread];
  stack.thread = thread;
  // A scope stays on its thread, but may end in another activity than it began in.
  const guid home = type.definition != nullptr ? writer.activity : guid{};
  if (type.edge == model::scope_edge::enter) {
    if (spans_.size() < most_open_spans)
      open_.add(spans_[++spans_begun_] = {{}, &type, &facts, time, writer.activity}, stack, home,
                facts.pairing);
  } else if (auto* const open =
                 static_cast<timed_span*>(open_.partner_of(stack, home, facts.pairing))) {
    check_age(*open, time, true);
    forget(*open);
  }
}

void trigger_watch::forget(timed_span& span) {
  open_.remove(span);
  spans_.erase(std::uint64_t{span.order});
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
  for (span_matching::open_span* next = open_.all().oldest; next != nullptr;) {
    auto& span = static_cast<timed_span&>(*std::exchange(next, next->among_all.newer));
    check_age(span, time, false);
    const auto is_spent = [&](const trigger* limit) {
      return limit->kind != trigger_kind::slower || limit->bound_ns < span.told_age;
    };
    if (std::ranges::all_of(span.facts->triggers, is_spent)) forget(span);
  }
  std::erase_if(stacks_, [](const auto& entry) { return entry.second.size == 0; });
}

void trigger_watch::check_age(timed_span& span, std::uint64_t time, bool has_ended) const {
  const std::uint64_t age = time - span.since;
  for (const trigger* const limit : span.facts->triggers) {
    if (limit->kind != trigger_kind::slower || age <= limit->bound_ns ||
        limit->bound_ns < span.told_age)
      continue;
    set_off_(*limit, time, [&] {
      return fmt::format("{}/{} in {}, which {} {:.1f} ms", span.type->provider, span.type->span,
                         whereabouts(span.stack->thread.process, span.activity),
                         has_ended ? "took" : "had not ended after",
                         static_cast<double>(age) / 1e6);
    });
  }
  span.told_age = age;
}

}  // namespace evtrace::inline v1::collect
