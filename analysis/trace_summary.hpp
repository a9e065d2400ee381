#pragma once

#include <deque>
#include <set>

#include "analysis/durations.hpp"
#include "analysis/event_counts.hpp"

namespace evtrace::inline v1::analysis {

/// What a trace holds, in memory that does not grow with it.
class trace_summary {
 public:
  static constexpr std::size_t most_kept_gaps = 50;

  void add(const decoded_event& event);

  /// After the last event.
  void finish();

  event_counts counts;
  std::deque<decode::kept_event> gaps;  ///< The first records that tell of missing events.
  std::size_t gap_count = 0;
  /// The first that tell of a crash, a recovery, sampling or the cause of a snapshot.
  std::deque<decode::kept_event> notes;
  std::size_t note_count = 0;
  std::set<std::string> hosts;
  std::map<std::string, durations> pairs;  ///< By "Provider/Name".
  std::vector<open_span> unfinished;       ///< Oldest first.
  std::uint64_t unpaired = 0;              ///< Starts and Stops, the unfinished among them.

 private:
  void add_own_record(const decoded_event& event);

  span_matcher spans_;
  std::uint64_t last_writer_ = 0;
  std::uint64_t last_rate_ = 0;
};

}  // namespace evtrace::inline v1::analysis
