#pragma once

#include "cli/command.hpp"
#include "session/hosts/recovery.hpp"

// What evtrace's own commands and their logman spellings do to sessions.
namespace evtrace::inline v1::cli {

/// Throws if there is none, or its collector has died.
collect::listed_session find_running(const collect::registry& table, const std::string& name);

/// Throws unless the collector answers.
void ask_collector(const collect::pool& shared, collect::request_counter& request);

void update_session(const std::string& name,
                    const std::function<void(collect::session_filter&)>& change);

/// Returns the exit status.
int stop_session(const std::string& name);

void recover_session(const collect::registry& table, const collect::listed_session& dead,
                     const collect::recovery_options& options);

}  // namespace evtrace::inline v1::cli
