#pragma once

#include "cli/reading/decoding.hpp"

namespace evtrace::inline v1::cli {

/// "-" is standard output.
void write_report(decoding& work, const std::string& path);

}  // namespace evtrace::inline v1::cli
