#pragma once

#include "analysis/vocabulary.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

/// "outer;inner WEIGHT" for each path: of calls, by their events, if the trace has stacks and
/// `only_spans` is false; or else of spans, by their own nanoseconds.
void write_folded(analysis::trace_reading& reading, bool only_spans,
                  const output::output_file& output);

}  // namespace evtrace::inline v1::exports
