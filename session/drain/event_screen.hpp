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

  [[nodiscard]] bool samples() const { return one_in_ > 1; }
  bool is_chosen(const event_type& type) { return !choice_ || look_up_choice(type); }
  bool is_in_sample(const guid& activity, const pending_event& event) {
    return !samples() || look_up_sample(activity, event);
  }

 private:
  bool look_up_choice(const event_type& type);
  bool look_up_sample(const guid& activity, const pending_event& event);
  void begin_continuing(const guid& activity, const pending_event& start);
  void end_continuing(const guid& activity);
  [[nodiscard]] const bool* verdict_on_family(std::uint64_t family);
  [[nodiscard]] bool verdict_on(const guid& activity);

  std::optional<detail::filter_rule> choice_;
  std::unordered_map<const event_type*, bool> chosen_;
  std::uint32_t one_in_;
  /// Made at an activity's first event. A child whose id was not made inside its parent names that
  /// there.
  recent_map<guid, bool> verdicts_;
  // Where the family's id does not decide. Apart, so that quick requests push out no slow one.
  struct open_family {
    std::size_t spans;
    bool is_kept;
  };
  recent_map<std::uint64_t, bool> admitted_;
  recent_map<std::uint64_t, open_family> open_families_;
  recent_map<std::uint64_t, bool> ended_families_;
  recent_map<guid, bool> continuing_;  ///< The open spans that continue a header.
  std::pair<guid, bool> latest_{guid{}, true};
};

}  // namespace evtrace::inline v1::collect
