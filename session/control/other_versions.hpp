#pragma once

#include <string>
#include <vector>

// What other releases of evtrace have put into a runtime folder. It is named, and left alone.
namespace evtrace::inline v1::collect {

/// A line for each program that was built for another version of the shared memory.
std::vector<std::string> programs_of_other_versions(const std::string& runtime_folder);

/// Those that have ended are nothing to a session that starts now.
void forget_ended_programs(const std::string& runtime_folder);

/// A line for each trace session that only another release can stop or recover.
std::vector<std::string> sessions_of_other_releases(const std::string& runtime_folder);

}  // namespace evtrace::inline v1::collect
