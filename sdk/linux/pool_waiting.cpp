#include "sdk/linux/pool_waiting.hpp"

#include <evtrace/detail/back_end/linux/clock.hpp>

#include "sdk/linux/system.hpp"

namespace evtrace::inline v1::detail {

bool claim_chunk(const pool_view& pool, lane& lane, chunk_wish wish) noexcept {
  pool_header& header = pool.header();
  // Nothing has been freed since the last failure. So a stalled collector costs a thread one
  // deadline, not one for each event.
  if (lane.dry_epoch == header.free_epoch.load() + 1) return false;
  for (std::uint64_t deadline = 0;;) {
    const std::uint32_t epoch = header.free_epoch.load();
    if (header.closed.load() != 0) return false;
    const bool claimed = try_claim_chunk(pool, lane, wish);
    if (!claimed || wakes_collector(header)) wake_collector(header);
    if (claimed) return true;
    const std::uint64_t now = boot_time();
    if (deadline == 0) deadline = now + pool.settings.blocking_deadline_ns;
    if (now >= deadline) {
      lane.dry_epoch = epoch + 1;
      return false;
    }
    // Idle while it waits, or the collector could not take back the chunk that it last held.
    lane.seat->busy = 0;
    sys::futex_wait(header.free_epoch, epoch, deadline - now);
    lane.seat->busy = 1;
  }
}

void wake_collector(pool_header& header) noexcept {
  if (header.collector_asleep.load() != 0 && header.collector_asleep.exchange(0) != 0) {
    sys::futex_wake(header.collector_asleep);
  }
}

}  // namespace evtrace::inline v1::detail
