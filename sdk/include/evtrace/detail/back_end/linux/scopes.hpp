#pragma once

#include <evtrace/activity.hpp>
#include <evtrace/detail/back_end/linux/write.hpp>

// A thread's activity, and the stack of its open scopes. A signal handler may come between any two
// steps, and open and close scopes of its own.
namespace evtrace::inline v1::detail {

/// Adds one in a single instruction, which is all that a signal handler needs. Gives the old value.
template <class Number>
EVTRACE_DETAIL_INLINE Number count_up(Number& number) noexcept {
#ifdef __x86_64__
  Number before = 1;
  asm volatile("{xadd %0, %1|xadd %1, %0}" : "+r"(before), "+m"(number) : : "cc");
  return before;
#else
  return __atomic_fetch_add(&number, 1, __ATOMIC_RELAXED);
#endif
}

/// A thread takes span numbers from the process in blocks. Only those inside one have this bit.
inline constexpr std::uint64_t inside_block = 1 << 23;

/// Sends the next write of each lane but `spared` down the slow path, which states context, so the
/// fast one need not look for it.
EVTRACE_DETAIL_HIDDEN void leave_fast_path(thread_state& thread, session_set spared = 0) noexcept;

/// Returns the new serial number.
EVTRACE_DETAIL_INLINE std::uint32_t set_activity(thread_state& thread, const guid& id) noexcept {
  // One store, so that a signal handler never sees half an id.
  using whole [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = std::uint64_t;
  const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(id);
  *reinterpret_cast<volatile whole*>(&thread.activity) = whole{words[0], words[1]};
  // Raised last, so that what a signal handler states in between is stated again.
  compiler_fence();
  return count_up(thread.activity_serial) + 1;
}

/// For a change that the caller states in this lane itself.
EVTRACE_DETAIL_INLINE void set_stated_activity(thread_state& thread, lane& lane,
                                               const guid& id) noexcept {
  lane.activity_serial = set_activity(thread, id);
  if (thread.lanes_in_use.load(std::memory_order_relaxed) != lane.quick_set) [[unlikely]]
    leave_fast_path(thread, lane.quick_set);
}

EVTRACE_DETAIL_INLINE scope_place push_scope(thread_state& thread, const guid& outer) noexcept {
  const std::uint32_t level = thread.open_scopes++;
  compiler_fence();
  if (level <= tracked_scopes) [[likely]]
    thread.outer_activities[level] = outer;
  return {&thread, thread.thread_id.load(std::memory_order_relaxed), level};
}

/// False also if the thread has ended, and another has taken over its state.
EVTRACE_DETAIL_INLINE bool is_scope_of(const thread_state& thread,
                                       const scope_place& place) noexcept {
  return place.thread == &thread &&
         place.thread_id == thread.thread_id.load(std::memory_order_relaxed);
}

/// Whether it is this thread's innermost scope, and the one around it is still open.
EVTRACE_DETAIL_INLINE bool ends_in_turn(const thread_state& thread,
                                        const scope_place& place) noexcept {
  return is_scope_of(thread, place) && place.level + 1 == thread.open_scopes &&
         (thread.ended_levels.load(std::memory_order_relaxed) |
          thread.ended_deeper.load(std::memory_order_relaxed)) == 0;
}

}  // namespace evtrace::inline v1::detail
