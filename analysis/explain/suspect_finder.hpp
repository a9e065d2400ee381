#pragma once

#include <map>
#include <set>

#include "analysis/explain/explanation.hpp"

namespace evtrace::inline v1::analysis {

/// The spans that ran during a request and are not its own. Of each kind it keeps those that
/// overlap the most.
class suspect_finder {
 public:
  explicit suspect_finder(const interval& request) : request_{request} {}

  void add(const span& finished);

  /// The most suspect first, as docs/analysis.md describes. `baselines` is by the kinds' indices.
  /// The spans of the recordings in `left_out` are not named. They lack their events.
  [[nodiscard]] std::vector<suspect> rank(const explanation& request,
                                          std::span<const kind_baseline> baselines,
                                          nanoseconds trace_length,
                                          const std::set<std::uint32_t>& left_out) const;

 private:
  struct of_kind {
    std::vector<span> kept;  ///< The one that overlaps least is last.
    std::uint64_t count = 0;
    double busy = 0;          ///< Nanoseconds inside the request, of all threads together.
    nanoseconds covered = 0;  ///< For how much of the request at least one ran.
    interval reach{INT64_MAX, INT64_MIN};
  };

  interval request_;
  std::map<std::size_t, of_kind> by_kind_;
};

}  // namespace evtrace::inline v1::analysis
