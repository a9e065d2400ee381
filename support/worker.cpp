#include "support/worker.hpp"

#include <csignal>
#include <memory>

#include "sdk/common/sanitizers.hpp"

namespace evtrace::inline v1 {

worker::worker(const char* name) {
  sigset_t blocked;
  ::sigfillset(&blocked);
  // Blocked, what a thread raises itself is fatal.
  for (const int own : {SIGSEGV, SIGBUS, SIGTRAP, SIGFPE, SIGILL, SIGSYS})
    ::sigdelset(&blocked, own);
  sigset_t before;
  ::pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const auto restore = [](sigset_t* mask) { ::pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> once_the_thread_has_inherited_it{&before};
  thread_ = std::thread{[this, name] { serve(name); }};
}

void worker::serve(const char* name) {
  const detail::unchecked_scope unchecked;
  ::pthread_setname_np(::pthread_self(), name);
  while (!ending_) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return static_cast<bool>(job_); });
    lock.unlock();
    job_();
    lock.lock();
    job_ = nullptr;
    lock.unlock();
    changed_.notify_all();
  }
}

}  // namespace evtrace::inline v1
