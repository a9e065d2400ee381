#pragma once

#include "analysis/explain/explainer.hpp"
#include "analysis/overview/event_stacks.hpp"
#include "analysis/overview/time_bins.hpp"
#include "analysis/overview/timeline.hpp"
#include "analysis/statistics/trace_summary.hpp"

namespace evtrace::inline v1::analysis {

/// All that the report shows, from two readings of a trace and in bounded memory. It holds nothing
/// that the filters exclude.
class trace_overview {
 public:
  static constexpr std::size_t most_plotted_kinds = 60;
  static constexpr std::size_t most_plotted_counters = 60;
  static constexpr std::size_t most_requests = 20;
  static constexpr std::size_t most_requests_of_a_kind = 5;

  trace_overview(std::span<const etl::trace_file> files, const trace_reading& read);

  [[nodiscard]] const trace_clock& clock() const { return first_->clock(); }

  trace_summary summary;
  trace_norms norms;
  interval extent;                                 ///< Of what the filters select.
  std::map<std::size_t, time_bins> latencies;      ///< Of the kinds that took the most time.
  std::map<std::size_t, time_bins> counter_plots;  ///< By the counters' indices.
  std::optional<timeline> threads;
  std::vector<explanation> requests;  ///< The farthest beyond its kind's median first.
  event_stacks stacks;

 private:
  std::vector<span> read_first(std::span<const etl::trace_file> files, const trace_reading& read);
  [[nodiscard]] bool may_show(const decoded_event& event, selection selected) const;
  void choose_plots();
  void add_details(const decoded_event& event);

  thread_census writers_;
  std::set<std::uint32_t> shown_processes_;
  std::optional<span_tracker> first_;
  std::optional<span_tracker> second_;
};

}  // namespace evtrace::inline v1::analysis
