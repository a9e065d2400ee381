#pragma once

#include "session/hosts/shared_recording.hpp"

namespace evtrace::inline v1::cli {

/// Leaves a collector process behind, and returns once its session is live.
void start_in_background(const collect::session_plan& plan);

/// Makes SIGINT, SIGTERM and SIGHUP stop the session.
void stop_on_signals(const collect::shared_recording& recording);

}  // namespace evtrace::inline v1::cli
