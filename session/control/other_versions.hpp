#pragma once

#include <string>
#include <vector>

// Strangers: programs of a protocol version that this collector does not speak.
namespace evtrace::inline v1::collect {

/// A line for each program that cannot be traced.
std::vector<std::string> stranger_warnings(const std::string& runtime_folder);

/// Those that have ended are nothing to a session that starts now.
void forget_ended_strangers(const std::string& runtime_folder);

}  // namespace evtrace::inline v1::collect
