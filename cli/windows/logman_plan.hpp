#pragma once

#include "cli/windows/windows_flags.hpp"
#include "session/hosts/shared_recording.hpp"

// From logman's flags to a session's settings.
namespace evtrace::inline v1::cli {

windows_arguments parse_logman(const arguments& words);

/// The rules of -p and -pf.
std::vector<detail::filter_rule> logman_rules(const windows_arguments& given);

/// `run_number` counts the starts of a saved definition, and is 0 with -ets.
collect::session_plan logman_plan(const std::string& name, const windows_arguments& given,
                                  std::uint32_t run_number);

}  // namespace evtrace::inline v1::cli
