#pragma once

#include <cmath>
#include <deque>
#include <map>

#include "analysis/statistics/distribution.hpp"
#include "analysis/vocabulary.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::analysis {

/// The value of an EVTRACE_COUNTER, or null for any other event.
inline const decode::field_value* counter_value(const decode::decoded_event& event) {
  return event.type->is_counter && !event.top_level.empty() ? &event.field(0) : nullptr;
}

/// Null also for an infinity or NaN, which no chart can show.
inline const decode::field_value* finite_counter_value(const decode::decoded_event& event) {
  const decode::field_value* const value = counter_value(event);
  return value != nullptr && std::isfinite(decode::number_of(*value)) ? value : nullptr;
}

/// One counter of one process.
struct counter {
  std::size_t index = 0;
  std::string provider;
  std::string name;
  std::string unit;
  std::uint32_t process = 0;
  std::uint32_t recording = 0;
  distribution values{};
};

struct counter_sample {
  nanoseconds time;
  double value;
  std::uint32_t counter;
  bool passes;  ///< The filters.
};

/// The counters of a trace, and all their finite values.
class counter_table {
 public:
  static constexpr std::size_t max_counters = 1000;

  /// The event must be of a counter.
  void add(const event& next, const span_tracker& tracker);

  std::deque<counter> all;
  indexing::column<counter_sample> samples;
  bool has_left_out_some = false;

 private:
  counter* counter_for(const event_type& type, const thread_id& process);

  std::map<std::tuple<thread_id, guid, std::string>, counter*> by_name_;
  boost::unordered_flat_map<std::uint64_t, counter*> by_type_and_writer_;
  decoded_event decoded_;
};

}  // namespace evtrace::inline v1::analysis
