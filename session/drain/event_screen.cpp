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

bool event_screen::verdict_on(const guid& activity) {
  const bool* const made = verdicts_.find(activity);
  return made != nullptr ? *made
                         : detail::combine_hash(detail::family_of(activity), 0) % one_in_ == 0;
}

bool event_screen::look_up_sample(const guid& activity, const pending_event& event) {
  if (activity == guid{}) return true;
  if (activity == latest_.first) return latest_.second;
  if (verdicts_.find(activity) == nullptr) {
    const guid parent = event.related_activity.value_or(guid{});
    verdicts_.set(activity, verdict_on(parent != guid{} ? parent : activity));
  }
  latest_ = {activity, verdict_on(activity)};
  return latest_.second;
}

}  // namespace evtrace::inline v1::collect
