#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace evtrace::inline v1 {

/// Runs jobs on helper threads, and on the thread that waits for one. So it also works without any
/// helper, and no core idles while there is a job.
class job_pool {
 public:
  job_pool() = default;
  job_pool(const job_pool&) = delete;
  job_pool& operator=(const job_pool&) = delete;
  /// Waits for the running jobs, and drops the rest.
  ~job_pool();

  /// Starts helpers until there are so many, or the system refuses another.
  void hire(std::size_t helpers);
  std::future<void> submit(std::function<void()> job);
  /// Throws what the job threw.
  void await(std::future<void> job);

 private:
  bool run_next(bool may_sleep);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<void()>> waiting_;
  std::atomic<bool> has_waiting_ = false;  ///< It can be read without the lock.
  bool is_closing_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace evtrace::inline v1
