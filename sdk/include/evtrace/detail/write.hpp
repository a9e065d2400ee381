#pragma once

#include <cstring>
#include <evtrace/detail/clock.hpp>
#include <evtrace/detail/lane.hpp>
#include <evtrace/detail/site.hpp>

// The write path: no lock, no allocation, and no system call but to attach or to wake the
// collector.
namespace evtrace::inline v1::detail {

/// Orders this thread against its signal handlers. The collector's membarrier does the rest.
EVTRACE_DETAIL_INLINE void compiler_fence() noexcept {
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

EVTRACE_DETAIL_INLINE void leave(lane& way, std::uintptr_t self) noexcept {
  // Release: a collector that sees the seat idle also sees all that was published from it.
  way.seat->busy.store(0, std::memory_order_release);
  compiler_fence();
  way.holder.store(self, std::memory_order_relaxed);
}

/// Attaches, changes chunk and states the context, as needed. Returns an entered lane with room for
/// the record, or null once the event has been counted as lost.
EVTRACE_DETAIL_HIDDEN lane* enter_slowly(site& where, unsigned slot, std::size_t payload_size,
                                         const guid* related_activity) noexcept;

EVTRACE_DETAIL_INLINE lane* enter(site& where, unsigned slot, std::size_t payload_size,
                                  const guid* related_activity, std::uintptr_t self) noexcept {
  thread_state& thread = *current_thread;
  lane& way = thread.lanes[0][slot];
  if (related_activity == nullptr && way.holder.load(std::memory_order_relaxed) == self)
      [[likely]] {
    way.holder.store(lane::writing, std::memory_order_relaxed);
    compiler_fence();
    way.seat->busy.store(1, std::memory_order_relaxed);
    compiler_fence();
    if (way.seat->lease.load(std::memory_order_relaxed) == way.lease &&
        static_cast<std::uint32_t>(way.position) + payload_size < way.limit &&
        way.activity_serial == thread.activity_serial) [[likely]] {
      return &way;
    }
    leave(way, self);
  }
  return enter_slowly(where, slot, payload_size, related_activity);
}

/// Writes one event to each of `sessions`.
template <class Payload>
EVTRACE_DETAIL_INLINE void write_payload(site& where, session_set sessions,
                                         const guid* related_activity,
                                         const Payload& payload) noexcept {
  const std::size_t size = payload.size();
  const std::uintptr_t self = thread_pointer();
  for (; sessions != 0; sessions &= sessions - 1) {
    const auto slot = static_cast<unsigned>(std::countr_zero(sessions));
    lane* const way = enter(where, slot, size, related_activity, self);
    if (way == nullptr) [[unlikely]]
      continue;
    const std::uint64_t position = way->position;
    std::byte* const record = way->chunk + static_cast<std::uint32_t>(position);
    const std::uint64_t key_and_size = where.key | size;
    std::memcpy(record, &key_and_size, 8);
    payload.write(record + sizeof(record_header));
    const std::uint64_t ticks = read_ticks(way->cycle_counter);
    std::memcpy(record + offsetof(record_header, ticks), &ticks, 8);
    way->position = position + one_event + sizeof(record_header) + size;
    // Release: this one store makes the record, and any context before it, the collector's.
    way->published->store(position + one_event + sizeof(record_header) + size,
                          std::memory_order_release);
    leave(*way, self);
  }
}

}  // namespace evtrace::inline v1::detail
