#pragma once

#include <deque>
#include <set>

#include "analysis/statistics/cpu_usage.hpp"
#include "analysis/statistics/event_counts.hpp"
#include "analysis/statistics/kind_statistics.hpp"
#include "analysis/trace_reading.hpp"

namespace evtrace::inline v1::analysis {

/// What the filters select of a trace, in memory that does not grow with it.
class trace_summary {
 public:
  static constexpr std::size_t most_listed = 50;
  static constexpr std::size_t most_kept_unfinished = 10;

  void add(const decoded_event& event, selection selected);
  void add(const span& ended);

  event_counts counts;
  cpu_usage cpu;
  std::deque<decode::kept_event> gaps;  ///< The first records that tell of missing events.
  std::size_t gap_count = 0;
  std::uint64_t events_lost = 0;  ///< In all files, whatever the filters.
  /// The first that tell of a crash, a recovery, sampling or the cause of a snapshot.
  std::deque<decode::kept_event> notes;
  std::size_t note_count = 0;
  bool has_unreached = false;  ///< A program could not be traced, so more was lost than is counted.
  std::set<std::string> hosts;
  statistics_by_kind spans;
  std::vector<span> unfinished;  ///< The oldest of those that were open when the trace ended.
  std::uint64_t unpaired = 0;    ///< Starts and Stops, the unfinished among them.
  std::uint64_t uncertain = 0;

 private:
  void add_own_record(const decoded_event& event);

  std::uint64_t last_writer_ = 0;
  std::uint64_t last_rate_ = 0;
};

}  // namespace evtrace::inline v1::analysis
