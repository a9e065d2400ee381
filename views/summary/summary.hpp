#pragma once

#include "decoder/outputs/event_output.hpp"
#include "etl/read/trace_file.hpp"
#include "views/spans/next_commands.hpp"

// Outputs that write nothing until the end. The files must outlive them.
namespace evtrace::inline v1::views {

enum class summary_form : bool { text, json };

/// Counts by event, the time span, losses, and the durations of spans.
std::unique_ptr<decode::event_output> make_summary(std::span<const etl::trace_file> files,
                                                   next_commands next, summary_form form);

/// tracerpt's summary.txt.
std::unique_ptr<decode::event_output> make_tracerpt_summary(std::span<const etl::trace_file> files);

}  // namespace evtrace::inline v1::views
