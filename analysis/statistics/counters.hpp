#pragma once

#include <cmath>
#include <deque>
#include <map>

#include "analysis/spans/span.hpp"
#include "analysis/statistics/distribution.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::analysis {

/// The value of an EVTRACE_COUNTER, or null for any other event.
inline const decode::field_value* counter_value(const decode::decoded_event& event) {
  return event.schema->role == model::event_role::counter && !event.top_level.empty()
             ? &event.field(0)
             : nullptr;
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
  counter* of = nullptr;
  double value = 0;
};

class counter_table {
 public:
  static constexpr std::size_t most_counters = 1000;

  /// Empty unless the event gives a counter a finite value. Every reading may ask.
  std::optional<counter_sample> sample_of(const decode::decoded_event& event,
                                          const thread_id& writer) {
    const decode::field_value* const value = finite_counter_value(event);
    return value != nullptr ? sample_of(event, *value, writer) : std::nullopt;
  }

  std::deque<counter> all;
  bool has_left_out_some = false;

 private:
  std::optional<counter_sample> sample_of(const decode::decoded_event& event,
                                          const decode::field_value& value, thread_id writer);

  std::map<std::tuple<thread_id, guid, std::string>, counter*> by_name_;
  std::map<std::pair<thread_id, const decode::event_schema*>, counter*> by_schema_;
};

}  // namespace evtrace::inline v1::analysis
