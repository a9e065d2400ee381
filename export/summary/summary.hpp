#pragma once

#include "decoder/outputs/event_output.hpp"
#include "etl/read/trace_file.hpp"

// Outputs that write nothing until the end. The files must outlive them.
namespace evtrace::inline v1::exports {

/// Counts by event, the time span, losses, and the durations of Start/Stop pairs.
std::unique_ptr<decode::event_output> make_summary(std::span<const etl::trace_file> files);

/// tracerpt's summary.txt.
std::unique_ptr<decode::event_output> make_tracerpt_summary(std::span<const etl::trace_file> files);

}  // namespace evtrace::inline v1::exports
