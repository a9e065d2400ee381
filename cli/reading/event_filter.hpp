#pragma once

#include <set>

#include "cli/command.hpp"
#include "decoder/events/decoded_event.hpp"
#include "decoder/text/time_text.hpp"
#include "sdk/common/filter_rule.hpp"

namespace evtrace::inline v1::cli {

struct event_filter_arguments {
  arguments providers;
  arguments events;
  std::string level;
  std::string keywords;
  arguments processes;
  arguments threads;
  arguments activities;
  std::string from;
  std::string to;

  void declare(command_line& line);
  friend bool operator==(const event_filter_arguments&, const event_filter_arguments&) = default;
};

/// Picks among decoded events. An event must pass every kind of filter that was given.
class event_filter {
 public:
  /// Times that are not dates count from `start`.
  event_filter(const event_filter_arguments& given, decode::moment start);

  bool passes(const decode::decoded_event& event) { return !active_ || passes_all(event); }
  [[nodiscard]] bool active() const { return active_; }

 private:
  bool passes_all(const decode::decoded_event& event);
  bool is_in_activity(const decode::decoded_event& event);
  [[nodiscard]] bool is_named(const decode::decoded_event& event) const;

  bool active_;
  std::vector<detail::filter_rule> providers_;
  std::vector<std::string> events_;
  std::optional<std::uint8_t> level_;
  std::optional<detail::filter_rule> keywords_;
  std::vector<std::uint64_t> processes_;
  std::vector<std::uint64_t> threads_;
  std::set<guid> activities_;
  decode::moment from_{};
  decode::moment to_{INT64_MAX};
};

}  // namespace evtrace::inline v1::cli
