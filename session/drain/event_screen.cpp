#include "session/drain/event_screen.hpp"

#include <evtrace/detail/spans/activity_ids.hpp>

namespace evtrace::inline v1::collect {

void event_screen::choose(const detail::filter_rule& choice) {
  choice_.reset();
  chosen_.clear();
  if (choice.kind == detail::rule_kind::choose_events) choice_ = choice;
}

bool event_screen::look_up_choice(const event_type& type) {
  const auto [entry, is_new] = chosen_.try_emplace(&type);
  // A span's writer has decided, at its start and for both of its events.
  if (is_new) entry->second = type.is_of_span() || choice_->chooses(type.label());
  return entry->second;
}

void event_screen::admit(const guid& activity) {
  verdicts_.set(activity, true);
  admitted_.set(detail::family_of(activity), true);
  latest_ = {guid{}, true};
}

const bool* event_screen::verdict_on_family(std::uint64_t family) {
  if (const bool* const admitted = admitted_.find(family); admitted != nullptr) return admitted;
  if (const open_family* const open = open_families_.find(family)) return &open->is_kept;
  return ended_families_.find(family);
}

bool event_screen::verdict_on(const guid& activity) {
  const bool* made = verdict_on_family(detail::family_of(activity));
  if (made == nullptr) made = verdicts_.find(activity);
  return made != nullptr ? *made : detail::is_in_sample(detail::family_of(activity), one_in_);
}

/// Callers may disagree about one trace. Once some of it is kept, no span is then cut in two.
void event_screen::begin_continuing(const guid& activity, const pending_event& start) {
  const auto holds = [](const bool* verdict) { return verdict != nullptr && *verdict; };
  const std::uint64_t family = detail::family_of(activity);
  const bool is_kept = (start.continued_trace && start.continued_trace->is_sampled != 0) ||
                       holds(verdict_on_family(family)) ||
                       holds(verdicts_.find(start.related_activity.value_or(guid{})));
  const open_family* const open = open_families_.find(family);
  open_families_.set(family, {open != nullptr ? open->spans + 1 : 1, is_kept});
  continuing_.set(activity, true);
  latest_ = {guid{}, true};
}

void event_screen::end_continuing(const guid& activity) {
  if (continuing_.find(activity) == nullptr) return;
  continuing_.erase(activity);
  const std::uint64_t family = detail::family_of(activity);
  open_family* const open = open_families_.find(family);
  if (open == nullptr || --open->spans != 0) return;
  ended_families_.set(family, open->is_kept);
  open_families_.erase(family);
}

bool event_screen::look_up_sample(const guid& activity, const pending_event& event) {
  if (activity == guid{}) return true;
  if (event.continued_trace) begin_continuing(activity, event);
  if (event.type->edge == model::scope_edge::leave && event.type->is_of_span())
    end_continuing(activity);
  if (activity == latest_.first) return latest_.second;
  if (verdicts_.find(activity) == nullptr) {
    const guid parent = event.related_activity.value_or(guid{});
    verdicts_.set(activity, verdict_on(parent != guid{} ? parent : activity));
  }
  latest_ = {activity, verdict_on(activity)};
  return latest_.second;
}

}  // namespace evtrace::inline v1::collect
