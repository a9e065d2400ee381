#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace evtrace::inline v1 {

/// A thread that runs one job at a time and receives no signals. Jobs must not throw.
class worker {
 public:
  explicit worker(const char* name);
  worker(const worker&) = delete;
  worker& operator=(const worker&) = delete;

  ~worker() {
    run([this] { ending_ = true; });
    thread_.join();
  }

  /// Waits for the previous job, and starts this one.
  void run(std::function<void()> job) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return !job_; });
    job_ = std::move(job);
    lock.unlock();
    changed_.notify_all();
  }

  void wait() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return !job_; });
  }

  [[nodiscard]] bool is_calling() const { return thread_.get_id() == std::this_thread::get_id(); }

 private:
  void serve(const char* name);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace evtrace::inline v1
