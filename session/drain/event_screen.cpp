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
  by_family_.set(detail::family_of(activity), true);
  latest_ = {guid{}, true};
}

bool event_screen::verdict_on(const guid& activity) {
  const bool* made = by_family_.find(detail::family_of(activity));
  if (made == nullptr) made = verdicts_.find(activity);
  return made != nullptr ? *made : detail::is_in_sample(detail::family_of(activity), one_in_);
}

bool event_screen::look_up_sample(const guid& activity, const pending_event& event) {
  if (activity == guid{}) return true;
  if (event.continued_trace) {
    // Callers may disagree about one trace. Once some of it is kept, no span is then cut in two.
    const bool* const made = by_family_.find(detail::family_of(activity));
    const bool* const of_caller = verdicts_.find(event.related_activity.value_or(guid{}));
    const bool is_kept = event.continued_trace->is_sampled != 0 || (made != nullptr && *made) ||
                         (of_caller != nullptr && *of_caller);
    by_family_.set(detail::family_of(activity), is_kept);
  } else if (activity == latest_.first) {
    return latest_.second;
  }
  if (verdicts_.find(activity) == nullptr) {
    const guid parent = event.related_activity.value_or(guid{});
    verdicts_.set(activity, verdict_on(parent != guid{} ? parent : activity));
  }
  latest_ = {activity, verdict_on(activity)};
  return latest_.second;
}

}  // namespace evtrace::inline v1::collect
