#pragma once

#include "session/reach/target.hpp"

// What makes a child of fork an envoy. docs/guarantees.md has the table of what it may then do.
namespace evtrace::inline v1::collect {

/// Returns 0 in the child, and throws on failure.
pid_t fork_envoy();

/// Leaves the process no terminal, and no open file but `output`, `errors`, the target's and those
/// `kept`. The first two become its standard streams.
void close_inherited_files(const target& where, int output, int errors, std::vector<int> kept);

/// Gives up, for good, every right but the target's, the environment, the network and running other
/// code. The target's runtime folder becomes the current one.
void confine_to(const target& where);

}  // namespace evtrace::inline v1::collect
