#include "support/worker.hpp"

#include "sdk/common/sanitizers.hpp"
#include "sdk/common/signal_blocker.hpp"

namespace evtrace::inline v1 {

worker::worker(const char* name) {
  const detail::sys::signal_blocker for_the_thread_to_inherit;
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
