#pragma once

#include "cli/command.hpp"
#include "session/control/steering.hpp"
#include "session/hosts/dead_sessions.hpp"

// What evtrace's own commands and their logman spellings do to sessions.
namespace evtrace::inline v1::cli {

/// Returns the exit status.
int stop_session(const std::string& name);

void recover_session(const collect::registry& table, const collect::listed_session& dead,
                     const collect::recovery_options& options);

}  // namespace evtrace::inline v1::cli
