#pragma once

#include "analysis/explain/request_tree.hpp"
#include "analysis/explain/trace_baseline.hpp"

namespace evtrace::inline v1::analysis {

/// Explains requests by the index of their trace.
class explainer {
 public:
  struct options {
    std::size_t budget;  ///< Of each request_tree.
    /// How long before and after a request it looks for work that the request has caused.
    nanoseconds margin = 2 * trace_clock::farthest;
    /// If this is set, an explanation has only these events, and only the selected spans.
    std::function<bool(const indexed_event&)> may_show{};
  };

  explainer(const trace_index& index, const trace_baseline& usual, options wanted);

  explanation explain(const span& root);

 private:
  [[nodiscard]] span shown(span found) const;
  [[nodiscard]] bool may_show(const indexed_event& next) const {
    return !options_.may_show || options_.may_show(next);
  }

  void gather(request_tree& tree, const span& root) const;
  std::vector<kept_span> ancestors_of(const span& root);
  std::vector<timed_event> losses_during(const interval& time,
                                         const std::set<std::uint32_t>& recordings);
  [[nodiscard]] std::vector<unusual_counter> unusual_counters(
      const interval& time, const std::set<std::uint32_t>& left_out) const;

  const trace_index& index_;
  const trace_baseline& usual_;
  options options_;
  std::vector<kind_baseline> baselines_;  ///< By the kinds' indices.
  event_loader loader_;
};

}  // namespace evtrace::inline v1::analysis
