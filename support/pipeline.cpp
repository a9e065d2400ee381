#include "support/pipeline.hpp"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace evtrace::inline v1 {
namespace {

/// Lets threads through one at a time, by their tickets.
class turnstile {
 public:
  /// False if it has been closed.
  bool enter(std::uint64_t ticket) {
    const auto has_come = [&] { return turn_ >= ticket; };
    // A turn is about as short as the time that a sleeping thread takes to wake.
    constexpr int most_yields = 1000;
    for (int yields = 0; yields < most_yields && !has_come(); ++yields) std::this_thread::yield();
    std::unique_lock lock{mutex_};
    changed_.wait(lock, has_come);
    return turn_ == ticket;
  }

  void leave() { move_on(1); }
  void close() { move_on(std::uint64_t{1} << 56); }

 private:
  void move_on(std::uint64_t turns) {
    std::unique_lock lock{mutex_};
    turn_ += turns;
    lock.unlock();
    changed_.notify_all();
  }

  std::atomic<std::uint64_t> turn_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
};

class pipeline {
 public:
  pipeline(std::size_t max_threads, const pipeline_stages& stages)
      : stages_{stages}, failures_(max_threads) {}

  void run() {
    serve(0);
    for (std::thread& helper : helpers_) helper.join();
    for (const std::exception_ptr& failure : failures_) {
      if (failure) std::rethrow_exception(failure);
    }
  }

 private:
  void serve(std::size_t thread) try {
    for (std::uint64_t ticket = tickets_++; filling_.enter(ticket); ticket = tickets_++) {
      const bool has_more = stages_.fill(thread);
      has_more ? filling_.leave() : filling_.close();
      if (has_more && ticket == 0) start_helpers();
      stages_.work(thread);
      if (!delivering_.enter(ticket)) return;
      stages_.deliver(thread);
      delivering_.leave();
    }
  } catch (...) {
    failures_[thread] = std::current_exception();
    filling_.close();
    delivering_.close();
  }

  void start_helpers() try {
    for (std::size_t thread = 1; thread < failures_.size(); ++thread)
      helpers_.emplace_back([this, thread] { serve(thread); });
  } catch (const std::system_error&) {
    return;  // Fewer threads do the same work.
  }

  const pipeline_stages& stages_;
  std::vector<std::exception_ptr> failures_;  ///< By thread.
  std::atomic<std::uint64_t> tickets_{0};
  turnstile filling_;
  turnstile delivering_;
  std::vector<std::thread> helpers_;
};

}  // namespace

void run_pipeline(std::size_t max_threads, const pipeline_stages& stages) {
  pipeline{max_threads, stages}.run();
}

std::size_t usable_cores() {
  cpu_set_t cores{};
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return CPU_SETSIZE;  // There are more.
  return static_cast<std::size_t>(CPU_COUNT(&cores));
}

}  // namespace evtrace::inline v1
