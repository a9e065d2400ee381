#pragma once

#include "support/tell.hpp"

namespace evtrace::inline v1::cli {

/// To standard output. Throws if it cannot be written.
void print(std::string_view text);

/// Whether standard output is a terminal, and NO_COLOR is not set.
bool output_takes_colour();

}  // namespace evtrace::inline v1::cli
