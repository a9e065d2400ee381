#pragma once

#include "session/control/pool.hpp"

namespace evtrace::inline v1::collect {

/// The pools in the folder whose collector has died. Deletes what a creator that died left
/// unfinished.
std::vector<pool> orphaned_pools(const std::string& folder);

}  // namespace evtrace::inline v1::collect
