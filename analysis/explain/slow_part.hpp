#pragma once

#include "analysis/explain/explanation.hpp"

namespace evtrace::inline v1::analysis {

/// Works out the own times of the tree, the path that took the time, and its slow part: the stretch
/// of that path which lies farthest beyond the usual. `baselines` is by the kinds' indices.
void find_slow_part(explanation& result, std::span<const kind_baseline> baselines);

}  // namespace evtrace::inline v1::analysis
