#pragma once

#include "session/hosts/recovery.hpp"

namespace evtrace::inline v1::collect {

/// Recovers the dead session that this one stands in for. The caller must have no other thread.
recovery_result recover_through_envoy(const pool& stand_in, recovery_options options);

}  // namespace evtrace::inline v1::collect
