#pragma once

#include "cli/reading/trace_job.hpp"

namespace evtrace::inline v1::cli {

/// It reads the trace, also for the `others`.
void write_report(trace_job& work, const output::output_file& file,
                  decode::trace_reading::consumer_list others = {});

}  // namespace evtrace::inline v1::cli
