#pragma once

#include <cstring>
#include <evtrace/detail/back_end/linux/clock.hpp>
#include <evtrace/detail/back_end/linux/own_lane.hpp>
#include <evtrace/detail/back_end/site.hpp>
#include <evtrace/detail/wire/payload.hpp>

// The write path: no lock, no allocation, and no system call but to attach or to wake the
// collector.
namespace evtrace::inline v1::detail {

/// Orders this thread against its signal handlers. The collector's membarrier does the rest.
EVTRACE_DETAIL_INLINE void compiler_fence() noexcept {
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

/// What a lane's `holder` is while it is ready for this thread.
EVTRACE_DETAIL_INLINE std::uintptr_t ready_mark(const lane& way) noexcept {
  return thread_pointer() + way.quick_set;
}

EVTRACE_DETAIL_INLINE void leave(lane& way, std::uintptr_t mark) noexcept {
  // Release: a collector that sees the seat idle also sees all that was published from it.
  way.seat->busy.store(0, std::memory_order_release);
  compiler_fence();
  way.holder.store(mark, std::memory_order_relaxed);
}

/// Attaches, changes chunk and states the context, as needed. Returns an entered lane with room for
/// the record. With null, the event has been counted as lost or the session has ended.
EVTRACE_DETAIL_HIDDEN lane* enter_slowly(site& where, unsigned slot, std::size_t payload_size,
                                         const guid* related_activity) noexcept;

/// False unless the lane is ready and its chunk has room.
EVTRACE_DETAIL_INLINE bool enter_quickly(lane& way, std::size_t payload_size,
                                         std::uintptr_t mark) noexcept {
  if (way.holder.load(std::memory_order_relaxed) != mark) [[unlikely]]
    return false;
  way.holder.store(lane::writing, std::memory_order_relaxed);
  compiler_fence();
  seat& place = *way.seat;
  place.busy.store(1, std::memory_order_relaxed);
  compiler_fence();
  if (place.lease.load(std::memory_order_relaxed) == way.lease &&
      static_cast<std::uint32_t>(way.position) + payload_size < way.limit) [[likely]] {
    return true;
  }
  leave(way, mark);
  return false;
}

/// The pool is larger than the caches and the TLB. This far ahead, both are filled in time, also
/// for the next chunk, which usually lies behind this one.
inline constexpr std::size_t prefetch_distance = 2048;

template <class Payload>
EVTRACE_DETAIL_INLINE void append(lane& way, const site& where, bool cycle_counter,
                                  const Payload& payload) noexcept {
  const std::size_t size = payload.size();
  std::byte* const record = way.chunk + static_cast<std::uint32_t>(way.position);
  way.position += one_event + sizeof(record_header) + size;
  __builtin_prefetch(record + prefetch_distance, 1);
  for (std::size_t line = 64; line < size; line += 64) [[unlikely]]
    __builtin_prefetch(record + prefetch_distance + line, 1);
  const std::uint64_t key_and_size = where.key | size;
  std::memcpy(record, &key_and_size, 8);
  payload.write(record + sizeof(record_header));
  const std::uint64_t ticks = read_ticks(cycle_counter);
  std::memcpy(record + offsetof(record_header, ticks), &ticks, 8);
  // Release: this one store makes the record, and any context before it, the collector's.
  way.published->store(way.position, std::memory_order_release);
}

/// Writes one event to every session that wants it.
template <class Payload>
EVTRACE_DETAIL_INLINE void write_payload(site& where, const guid* related_activity,
                                         const Payload& payload) noexcept {
  for (session_set sessions = sessions_for(where, where.check(), purpose::write); sessions != 0;
       sessions &= sessions - 1) {
    const auto slot = static_cast<unsigned>(std::countr_zero(sessions));
    lane* way = &lane_for(slot);
    if (related_activity != nullptr ||
        (where.with_stack.load(std::memory_order_relaxed) >> slot & 1) != 0 ||
        !enter_quickly(*way, payload.size(), ready_mark(*way))) {
      way = enter_slowly(where, slot, payload.size(), related_activity);
    }
    if (way == nullptr) continue;
    append(*way, where, way->quick_set != 0, payload);
    leave(*way, ready_mark(*way));
  }
}

/// The usual case, one session on the cycle counter, without a loop or a call. False if it is not
/// that. `checked` is from site::check(), and not 0.
template <class Payload>
EVTRACE_DETAIL_INLINE bool try_write_quickly(const site& where, std::uint64_t checked, lane& way,
                                             const Payload& payload) noexcept {
  const std::uintptr_t mark = thread_pointer() + checked;
  if (!enter_quickly(way, payload.size(), mark)) [[unlikely]]
    return false;
  append(way, where, true, payload);
  leave(way, mark);
  return true;
}

/// Small values travel in registers. Through memory, two stores read as one load would stall.
template <class T>
using passed = std::conditional_t<std::is_trivially_copy_constructible_v<T> &&
                                      !std::is_array_v<T> && sizeof(T) <= 16,
                                  T, const T&>;

/// Shared by all events with the same field types. `Encoder::encode` makes a part of each field.
template <class Encoder, class... Fields>
struct field_writer {
  /// Out of line, so that a call site is a comparison and a call.
  EVTRACE_DETAIL_HIDDEN [[gnu::noinline]] static void write(site& where, std::uint64_t checked,
                                                            passed<Fields>... fields) noexcept {
    write_inline(where, checked, fields...);
  }

  EVTRACE_DETAIL_INLINE static void write_inline(site& where, std::uint64_t checked,
                                                 passed<Fields>... fields) noexcept {
    if (!has_memo()) return write_in_library(where, checked, fields...);
    write_through(where, checked, usual_lane(), fields...);
  }

  /// Apart, or a program would save registers for the look-up that only a library makes.
  EVTRACE_DETAIL_HIDDEN [[gnu::noinline]] static void write_in_library(
      site& where, std::uint64_t checked, passed<Fields>... fields) noexcept {
    write_through(where, checked, looked_up_lane(checked), fields...);
  }

  EVTRACE_DETAIL_INLINE static void write_through(site& where, std::uint64_t checked, lane& way,
                                                  passed<Fields>... fields) noexcept {
    if (!try_write_quickly(where, checked, way, join(Encoder::encode(fields)...))) [[unlikely]]
      write_generally(where, fields..., nullptr);
  }

  EVTRACE_DETAIL_HIDDEN [[gnu::noinline]] static void write_generally(
      site& where, passed<Fields>... fields, const guid* related_activity) noexcept {
    write_payload(where, related_activity, join(Encoder::encode(fields)...));
  }
};

}  // namespace evtrace::inline v1::detail
