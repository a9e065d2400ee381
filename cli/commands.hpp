#pragma once

#include "command.hpp"

// Each is defined in the file of its name.
namespace evtrace::inline v1::cli {

std::function<int()> decode_command(command_line& line);
std::function<int()> manifest_command(command_line& line);

}  // namespace evtrace::inline v1::cli
