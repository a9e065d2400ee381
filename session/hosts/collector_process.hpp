#pragma once

#include "session/hosts/listed_recording.hpp"

namespace evtrace::inline v1::collect {

/// Leaves a collector process behind, and returns once its session is live.
void start_in_background(const session_plan& plan);

/// Runs a session in this process until it is stopped, and tells systemd when it is live.
std::unique_ptr<listed_recording> run_in_foreground(const session_plan& plan);

/// Makes SIGINT, SIGTERM and SIGHUP stop the session.
void stop_on_signals(const listed_recording& recording);

}  // namespace evtrace::inline v1::collect
