#pragma once

#include <csignal>
#include <initializer_list>

namespace evtrace::inline v1::detail::sys {

/// Blocks signals in this thread, and in the threads that it starts meanwhile.
class signal_blocker {
 public:
  signal_blocker() noexcept {
    sigset_t all;
    ::sigfillset(&all);
    // Blocked, what a thread raises itself is fatal. Watchpoints and seccomp filters use these.
    for (const int own : {SIGSEGV, SIGBUS, SIGTRAP, SIGFPE, SIGILL, SIGSYS}) ::sigdelset(&all, own);
    ::pthread_sigmask(SIG_BLOCK, &all, &saved_);
  }
  signal_blocker(const signal_blocker&) = delete;
  signal_blocker& operator=(const signal_blocker&) = delete;
  ~signal_blocker() { ::pthread_sigmask(SIG_SETMASK, &saved_, nullptr); }

 private:
  sigset_t saved_{};
};

}  // namespace evtrace::inline v1::detail::sys
