#pragma once

#include "session/hosts/shared_recording.hpp"

namespace evtrace::inline v1::collect {

/// Leaves a collector process behind, and returns once its session is live.
void start_in_background(const session_plan& plan);

/// Makes SIGINT, SIGTERM and SIGHUP stop the session.
void stop_on_signals(const shared_recording& recording);

}  // namespace evtrace::inline v1::collect
