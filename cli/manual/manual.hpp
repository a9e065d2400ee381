#pragma once

#include "cli/command.hpp"

// What the build makes of the commands' definitions.
namespace evtrace::inline v1::cli {

/// evtrace(1), in roff.
std::string main_page(const std::vector<command_group>& groups);

/// evtrace-NAME(1).
std::string page_of(const command& subject);

std::string bash_completion(const std::vector<command_group>& groups);

}  // namespace evtrace::inline v1::cli
