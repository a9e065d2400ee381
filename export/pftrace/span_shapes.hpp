#pragma once

#include <deque>

#include "analysis/spans/span.hpp"
#include "analysis/trace_reading.hpp"
#include "export/perfetto/flows.hpp"

namespace evtrace::inline v1::exports {

/// What must be known of a span at its Start, and only its end tells.
struct span_shape {
  bool is_selected : 1 = false;
  bool is_slice : 1 = false;         ///< Its length is known, or it is known to be open still.
  bool nests_on_thread : 1 = false;  ///< Among the others that do.
  bool nests_in_owner : 1 = false;   ///< And overlaps no sibling that does.
  std::uint8_t flows : 4 = 0;        ///< To children on other threads.
};
static_assert(most_flows < 1 << 4);

/// In the order of their Starts. It reads the trace.
std::deque<span_shape> survey_shapes(std::span<const etl::trace_file> files,
                                     const analysis::trace_reading& read);

}  // namespace evtrace::inline v1::exports
