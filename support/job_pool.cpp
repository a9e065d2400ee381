#include "support/job_pool.hpp"

namespace evtrace::inline v1 {

job_pool::~job_pool() {
  std::unique_lock lock{mutex_};
  is_closing_ = true;
  lock.unlock();
  changed_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void job_pool::hire(std::size_t helpers) try {
  while (helpers_.size() < helpers) {
    helpers_.emplace_back([this] {
      while (run_next(true)) {
      }
    });
  }
} catch (const std::system_error&) {
  return;  // Fewer threads do the same work.
}

std::future<void> job_pool::submit(std::function<void()> job) {
  std::unique_lock lock{mutex_};
  std::future<void> outcome = waiting_.emplace_back(std::move(job)).get_future();
  has_waiting_ = true;
  lock.unlock();
  changed_.notify_one();
  return outcome;
}

void job_pool::await(std::future<void> job) {
  while (job.wait_for(std::chrono::seconds{0}) != std::future_status::ready && run_next(false)) {
  }
  job.get();
}

bool job_pool::run_next(bool may_sleep) {
  // Waking a thread costs whoever submits a job more than some jobs save.
  constexpr int most_yields = 50;
  for (int yields = 0; may_sleep && yields < most_yields && !has_waiting_; ++yields)
    std::this_thread::yield();
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [&] { return !may_sleep || is_closing_ || !waiting_.empty(); });
  if (is_closing_ || waiting_.empty()) return false;
  std::packaged_task<void()> job = std::move(waiting_.front());
  waiting_.pop_front();
  has_waiting_ = !waiting_.empty();
  lock.unlock();
  job();
  return true;
}

}  // namespace evtrace::inline v1
