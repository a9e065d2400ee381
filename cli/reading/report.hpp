#pragma once

#include "cli/reading/decoding.hpp"

namespace evtrace::inline v1::cli {

void write_report(decoding& work, const output::output_file& file);

}  // namespace evtrace::inline v1::cli
