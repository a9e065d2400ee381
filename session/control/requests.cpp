#include "session/control/requests.hpp"

#include <utility>

#include "sdk/linux/pool_waiting.hpp"

namespace evtrace::inline v1::collect {

std::uint32_t post(const pool& shared, request_counter& request) noexcept {
  const std::uint32_t number = ++request.asked;
  detail::wake_collector(shared.header());
  return number;
}

reply ask(const pool& shared, request_counter& request, std::chrono::seconds patience) {
  constexpr std::uint64_t liveness_period_ns = 20'000'000;
  auto deadline = std::chrono::steady_clock::now() + patience;
  const auto work_done = [&area = shared.area()] {
    return area.checkpoints_made + area.mailbox.buffers_saved;
  };
  std::uint64_t progress = work_done();
  const std::uint32_t number = post(shared, request);
  for (;;) {
    // Looked at first: a collector that answers and then exits is not gone without answering.
    const bool alive = shared.is_locked(detail::collector_lock_byte);
    const std::uint32_t done = request.done;
    // A session that has stopped has flushed everything.
    const bool stopped = shared.area().mailbox.stop.done != 0;
    if (static_cast<std::int32_t>(done - number) >= 0 ||
        (stopped && &request != &shared.area().mailbox.snapshot)) {
      return reply::done;
    }
    if (!alive || stopped) return reply::collector_gone;
    if (const std::uint64_t made = work_done(); std::exchange(progress, made) != made) {
      deadline = std::chrono::steady_clock::now() + patience;
    }
    if (std::chrono::steady_clock::now() >= deadline) return reply::timed_out;
    sys::futex_wait(request.done, done, liveness_period_ns);
  }
}

void answer(request_counter& request, std::uint32_t asked) {
  request.done = asked;
  sys::futex_wake(request.done);
}

}  // namespace evtrace::inline v1::collect
