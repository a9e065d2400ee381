#pragma once

#include <deque>

#include "analysis/explain/bystanders.hpp"
#include "analysis/explain/request_tree.hpp"
#include "analysis/statistics/kind_statistics.hpp"

namespace evtrace::inline v1::analysis {

/// What is usual in a trace, whatever the filters. A first reading fills it.
struct trace_norms {
  void add(const decoded_event& event, const span_tracker& tracker) {
    if (const auto sample = counters.sample_of(event, tracker.thread_of(event)))
      sample->of->values.add(sample->value);
  }

  statistics_by_kind spans;
  counter_table counters;
};

/// Explains, in a second reading, the spans that a first one has chosen. No span that is not
/// selected shows in an explanation.
class explainer {
 public:
  /// It follows each request from `margin` before it until that long after it and its children.
  /// `budget` is that of each request_tree.
  explainer(trace_norms& norms, std::span<const span> chosen, nanoseconds margin,
            std::size_t budget);

  /// After the tracker has had the event. `begun` is what that returned.
  void add(const decoded_event& event, const span* begun, const span_tracker& tracker);
  void ended(const span& finished, span_ends ends);

  [[nodiscard]] const request_tree& first_tree() const { return requests_.front().tree; }

  /// After the tracker has finished. In the order of `chosen`.
  std::vector<explanation> finish(const span_tracker& tracker);

 private:
  struct request {
    interval time;
    request_tree tree;
    bystanders others;
    bool has_begun = false;
    std::map<std::size_t, std::pair<double, double>> counter_ranges{};
    std::map<std::uint32_t, std::vector<timed_event>> losses{};  ///< By recording.
  };

  void follow(nanoseconds now);
  void add_loss(const decoded_event& record, const span_tracker& tracker);
  void add_sample(const counter_sample& sample, nanoseconds now);
  [[nodiscard]] std::vector<unusual_counter> unusual_counters(
      const request& slow, const std::set<std::uint32_t>& left_out) const;

  trace_norms& norms_;
  nanoseconds margin_;
  std::deque<request> requests_;
  std::vector<request*> waiting_;  ///< The earliest is last.
  std::vector<request*> followed_;
  std::vector<request*> over_;
  nanoseconds over_until_ = INT64_MIN;
  std::vector<std::optional<double>> counter_values_;
};

}  // namespace evtrace::inline v1::analysis
