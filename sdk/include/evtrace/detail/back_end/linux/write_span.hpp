#pragma once

#include <evtrace/detail/back_end/linux/scopes.hpp>
#include <evtrace/detail/spans/activity_ids.hpp>
#include <evtrace/detail/spans/span_state.hpp>
#include <exception>

// The usual Start and Stop. Each states the change of activity beside its event, and so leaves the
// lane ready for the next write. sdk/linux/spans/span.cpp has the general case.
namespace evtrace::inline v1::detail {

/// The most that stands around a span's event: its parent, its activity, and the thread's again.
inline constexpr std::size_t span_context_size = 3 * context_size<guid>;

EVTRACE_DETAIL_INLINE guid peek_activity() noexcept {
  const thread_state& thread = own_thread();
  if (thread.unsettled.load(std::memory_order_relaxed) != 0) [[unlikely]]
    return current_activity();
  return thread.activity;
}

/// std::uncaught_exceptions(), which is three calls deep.
EVTRACE_DETAIL_INLINE int exceptions_in_flight() noexcept {
  if (exceptions_offset == 0) [[unlikely]]
    return std::uncaught_exceptions();
  const void* const count = static_cast<char*>(__builtin_thread_pointer()) + exceptions_offset;
  return *static_cast<const volatile int*>(count);
}

EVTRACE_DETAIL_INLINE void state_activity(lane& lane, whole_guid id) noexcept {
  __builtin_prefetch(lane.chunk + static_cast<std::uint32_t>(lane.position) + prefetch_distance, 1);
  append_context(lane, activity_key, id);
}

/// The part of a Start that does not depend on its fields, in an entered lane. False, with nothing
/// done, if the thread needs more numbers or has too many scopes open.
template <binding Bound>
EVTRACE_DETAIL_INLINE bool try_open_span(thread_state& thread, lane& lane,
                                         span_state& span) noexcept {
  const std::uint64_t number = count_up(thread.next_span_number);
  const std::uint32_t level = thread.open_scopes;
  if ((number & inside_block) == 0 || level >= tracked_scopes) [[unlikely]]
    return false;
  const whole_guid parent = whole(thread.activity);
  const auto words =
      std::bit_cast<activity_words>(child_activity(thread.activity, number, thread.family_seed));
  const whole_guid id{words[0], words[1]};
  if (thread.activity != guid{}) append_context(lane, related_activity_key, parent);
  state_activity(lane, id);
  store_whole(span.id, id);
  span.held_trace = 0;
  if constexpr (Bound == binding::thread) {
    span.scope = push_scope(thread, level, parent);
    set_activity(thread, id);
    leave_fast_path(thread, lane.quick_set);
  }
  return true;
}

template <binding Bound, class Payload>
EVTRACE_DETAIL_INLINE bool try_start_quickly(const site& where, span_state& span,
                                             const Payload& payload) noexcept {
  const std::uint64_t verdict = where.verdict.load(std::memory_order_acquire);
  const std::uint64_t checked = verdict ^ generation::now();
  span.verdict = verdict;
  thread_state& thread = own_thread();
  lane& lane = usual_lane_of(thread, checked);
  const std::uintptr_t mark = ready_mark(checked);
  if (checked == 0 || !enter_quickly(lane, payload.size() + span_context_size, mark)) [[unlikely]]
    return false;
  const bool opened = try_open_span<Bound>(thread, lane, span);
  if (opened) [[likely]] {
    append(lane, where, true, payload);
    if constexpr (Bound == binding::none)
      append_context(lane, activity_key, whole(thread.activity));
  }
  leave(lane, mark);
  return opened;
}

template <binding Bound, class Payload>
EVTRACE_DETAIL_INLINE bool try_stop_quickly(const site& where, const span_state& span,
                                            const Payload& payload) noexcept {
  thread_state& thread = own_thread();
  const std::uint32_t level = span.scope.level;
  if (span.held_trace != 0) [[unlikely]]
    return false;
  // The last test is for a scope of release 1.0.0's, which is not on the stack.
  if (Bound == binding::thread && (!ends_in_turn(thread, span.scope) ||
                                   span_number_of(thread.activity) != span_number_of(span.id)))
      [[unlikely]]
    return false;
  const std::uint64_t checked = span.verdict ^ generation::now();
  lane& lane = usual_lane_of(thread, checked);
  const std::uintptr_t mark = ready_mark(checked);
  if (!enter_quickly(lane, payload.size() + span_context_size, mark)) [[unlikely]]
    return false;
  if constexpr (Bound == binding::thread) {
    set_activity(thread, whole(thread.outer_activities[level]));
    thread.open_scopes = level;
    leave_fast_path(thread, lane.quick_set);
  } else {
    state_activity(lane, whole(span.id));
  }
  append(lane, where, true, payload);
  append_context(lane, activity_key, whole(thread.activity));
  leave(lane, mark);
  return true;
}

}  // namespace evtrace::inline v1::detail
