#pragma once

#include <set>

#include "decoder/events/decoded_event.hpp"
#include "decoder/filter/selection.hpp"
#include "decoder/text/time_text.hpp"
#include "sdk/common/filter_rule.hpp"

namespace evtrace::inline v1::decode {

/// An event must meet every kind of criterion that is given.
struct event_criteria {
  std::vector<detail::filter_rule> providers{};
  std::vector<std::string> events{};  ///< Ids, or names with `*`.
  std::vector<std::string> excluded_events{};
  std::optional<std::uint8_t> level{};
  std::optional<detail::filter_rule> keywords{};
  std::vector<std::uint64_t> processes{};
  std::vector<std::uint64_t> threads{};
  std::set<guid> activities{};         ///< Those that they cause count too.
  std::set<std::uint64_t> families{};  ///< Of W3C traces. They add to the activities.
  moment from{};
  moment to{INT64_MAX};
  /// Whether each event of the trace may pass, as an earlier reading has found. Null lets all.
  std::shared_ptr<const std::vector<bool>> allowed{};
  bool bookkeeping = true;  ///< False drops the records that only help to decode others.
};

/// By a pattern for its name, or for Provider/Name.
bool names_span(std::string_view pattern, std::string_view provider, std::string_view name);

/// Picks among decoded events. It must see them in order, to learn which activities were caused.
class event_filter {
 public:
  /// Passes all.
  event_filter() = default;
  explicit event_filter(event_criteria wanted) : active_{true}, wanted_{std::move(wanted)} {}

  selection select(const decoded_event& event) { return active_ ? judge(event) : selection{}; }
  [[nodiscard]] bool active() const { return active_; }

  /// The excluded names that no event has had so far.
  [[nodiscard]] const std::set<std::string>& unused_exclusions() const {
    return unused_exclusions_;
  }

  /// The times outside which it need not see the events. Empty if it must see all.
  [[nodiscard]] std::optional<etl::time_window> window() const {
    if (!wanted_.activities.empty() || !wanted_.families.empty() || wanted_.allowed)
      return std::nullopt;
    return etl::time_window{wanted_.from, wanted_.to};
  }

 private:
  selection judge(const decoded_event& event);
  bool matches(const decoded_event& event);
  bool is_excluded(const decoded_event& event);
  bool is_in_activity(const decoded_event& event);

  bool active_ = false;
  event_criteria wanted_;
  std::size_t events_seen_ = 0;
  std::set<std::string> unused_exclusions_{wanted_.excluded_events.begin(),
                                           wanted_.excluded_events.end()};
};

}  // namespace evtrace::inline v1::decode
