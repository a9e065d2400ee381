#pragma once

#include "command.hpp"
#include "recovery.hpp"
#include "shared_recording.hpp"

// What evtrace's own commands and their logman spellings do to sessions.
namespace evtrace::inline v1::cli {

/// Leaves a collector process behind, and returns once its session is live.
void start_in_background(const collect::session_plan& plan);

/// Makes SIGINT, SIGTERM and SIGHUP stop the session.
void stop_on_signals(const collect::shared_recording& recording);

/// Throws if there is none, or its collector has died.
collect::listed_session find_running(const collect::registry& table, const std::string& name);

/// Throws unless the collector answers.
void ask_collector(const collect::pool& shared, collect::request_counter& request,
                   std::chrono::seconds patience = std::chrono::seconds{10});

void update_session(const std::string& name,
                    const std::function<void(collect::session_filter&)>& change);

/// These return the exit status.
int stop_session(const std::string& name);
int recover_session(const collect::registry& table, const collect::listed_session& dead,
                    const collect::recovery_options& options);

}  // namespace evtrace::inline v1::cli
