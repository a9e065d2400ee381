#pragma once

namespace evtrace::inline v1::collect {

/// From now on, this process gets EPERM if it tries to make a socket, to run a program or map code,
/// or to signal or look into another process. False, with errno set, on failure.
/// It must have one thread, and PR_SET_NO_NEW_PRIVS.
[[nodiscard]] bool forbid_network_code_and_signals();

}  // namespace evtrace::inline v1::collect
