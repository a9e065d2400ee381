#pragma once

#include "session/drain/chunk_reader.hpp"
#include "support/recent_map.hpp"

namespace evtrace::inline v1::collect {

/// Leaves out what a session does not want, and its writers could not tell: events that it chooses
/// by a name that they lack, and activities that are not in its sample.
class event_screen {
 public:
  event_screen(const detail::filter_rule& choice, std::uint32_t sample_one_in)
      : one_in_{sample_one_in} {
    choose(choice);
  }

  /// A rule of another kind than choose_events chooses all.
  void choose(const detail::filter_rule& choice);

  /// Before some types are destroyed.
  void forget_types() { chosen_.clear(); }

  /// From here on it is in the sample, with all that are in its family.
  void admit(const guid& activity);

  bool is_chosen(const event_type& type) { return !choice_ || look_up_choice(type); }
  bool is_in_sample(const guid& activity, const pending_event& event) {
    return one_in_ <= 1 || look_up_sample(activity, event);
  }

 private:
  bool look_up_choice(const event_type& type);
  bool look_up_sample(const guid& activity, const pending_event& event);
  [[nodiscard]] bool verdict_on(const guid& activity);

  std::optional<detail::filter_rule> choice_;
  std::unordered_map<const event_type*, bool> chosen_;
  std::uint32_t one_in_;
  /// Made at an activity's first event. A child whose id was not made inside its parent names that
  /// there.
  recent_map<guid, bool> verdicts_;
  recent_map<std::uint64_t, bool> by_family_;  ///< Where the family's id does not decide.
  std::pair<guid, bool> latest_{guid{}, true};
};

}  // namespace evtrace::inline v1::collect
