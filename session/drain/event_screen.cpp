#include "session/drain/event_screen.hpp"

#include "sdk/common/activity_family.hpp"

namespace evtrace::inline v1::collect {

void event_screen::choose(const detail::filter_rule& choice) {
  choice_.reset();
  chosen_.clear();
  if (choice.kind == detail::rule_kind::choose_events) choice_ = choice;
}

bool event_screen::is_chosen(const event_type& type) {
  const auto [entry, is_new] = chosen_.try_emplace(&type);
  if (is_new) entry->second = choice_->chooses(type.label());
  return entry->second;
}

bool event_screen::is_in_sample(const guid& activity) {
  const bool* const told = adopted_.find(activity);
  return told != nullptr ? *told : detail::family_of(activity) % one_in_ == 0;
}

bool event_screen::is_in_sample(const guid& activity, const pending_event& event) {
  if (activity == guid{}) return true;
  const bool own = is_in_sample(activity);
  if (event.related_activity.value_or(guid{}) == guid{} ||
      event.type->edge == model::scope_edge::leave)
    return own;
  const bool parents = is_in_sample(*event.related_activity);
  if (parents != own) adopted_.set(activity, parents);
  return parents;
}

}  // namespace evtrace::inline v1::collect
