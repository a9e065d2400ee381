#pragma once

#include <atomic>

#include "support/worker.hpp"

namespace evtrace::inline v1::collect {

/// Returns once every thread has passed a full memory barrier: those of this process, or of all.
/// False if the kernel would not see to that, and only time has passed.
bool fence_all_threads(bool own_process_only);

/// The fence that the write path leaves out. Once it has passed, each writer has either shown that
/// it is busy, or will see that its lease is gone. That can take milliseconds, so it has a thread.
class writer_fence {
 public:
  explicit writer_fence(std::function<void()> fence) : fence_{std::move(fence)} {}

  /// It covers the leases that were revoked before this call.
  void start() {
    thread_.wait();
    passed_ = false;
    thread_.run([this] {
      fence_();
      passed_ = true;
    });
  }

  [[nodiscard]] bool has_passed() const { return passed_; }
  void wait() { thread_.wait(); }

 private:
  std::function<void()> fence_;
  std::atomic<bool> passed_ = true;
  worker thread_{"evtrace-fence"};
};

}  // namespace evtrace::inline v1::collect
