#pragma once

#include <evtrace/detail/back_end/linux/scopes.hpp>
#include <evtrace/detail/spans/activity_ids.hpp>
#include <evtrace/detail/spans/span_state.hpp>

// The usual Start and Stop. Each states the change of activity beside its event, and so leaves the
// lane ready for the next write. sdk/linux/span.cpp has the general case.
namespace evtrace::inline v1::detail {

/// The most that stands around a span's event: its parent, its activity, and the thread's again.
inline constexpr std::size_t span_context_size = 3 * context_size<guid>;

template <binding Bound>
EVTRACE_DETAIL_INLINE guid peek_activity() noexcept {
  const thread_state& thread = own_thread();
  if (thread.unsettled.load(std::memory_order_relaxed) != 0) [[unlikely]]
    return current_activity();
  return thread.activity;
}

template <binding Bound, class Payload>
EVTRACE_DETAIL_INLINE bool try_start_quickly(const site& where, span_state& span,
                                             const Payload& payload) noexcept {
  const std::uint64_t verdict = where.verdict.load(std::memory_order_acquire);
  const std::uint64_t checked = verdict ^ generation::now();
  if (checked == 0) [[unlikely]]
    return false;
  thread_state& thread = own_thread();
  lane& lane = first_lane(thread, checked);
  const std::uintptr_t mark = ready_mark(checked);
  if (!enter_quickly(lane, payload.size() + span_context_size, mark)) [[unlikely]]
    return false;
  const std::uint64_t number = count_up(thread.next_span_number);
  if ((number & inside_block) == 0) [[unlikely]] {
    leave(lane, mark);
    return false;
  }
  const guid parent = thread.activity;
  const guid id = child_activity(parent, number, thread.family_seed);
  span.id = id;
  span.outer = parent;
  span.verdict = verdict;
  span.held_trace = 0;
  __builtin_prefetch(lane.chunk + static_cast<std::uint32_t>(lane.position) + prefetch_distance, 1);
  if (parent != guid{}) append_context(lane, related_activity_key, parent);
  append_context(lane, activity_key, id);
  if constexpr (Bound == binding::thread) {
    span.scope = push_scope(thread, parent);
    set_stated_activity(thread, lane, id);
  } else {
    span.scope = {};
  }
  append(lane, where, true, payload);
  if constexpr (Bound == binding::none) append_context(lane, activity_key, parent);
  leave(lane, mark);
  return true;
}

template <binding Bound, class Payload>
EVTRACE_DETAIL_INLINE bool try_stop_quickly(const site& where, const span_state& span,
                                            const Payload& payload) noexcept {
  const std::uint64_t checked = span.verdict ^ generation::now();
  thread_state& thread = own_thread();
  if (span.held_trace != 0 ||
      (Bound == binding::thread &&
       (!ends_in_turn(thread, span.scope) || thread.activity != span.id))) [[unlikely]]
    return false;
  lane& lane = first_lane(thread, checked);
  const std::uintptr_t mark = ready_mark(checked);
  if (!enter_quickly(lane, payload.size() + span_context_size, mark)) [[unlikely]]
    return false;
  if constexpr (Bound == binding::none) append_context(lane, activity_key, span.id);
  append(lane, where, true, payload);
  if constexpr (Bound == binding::thread) {
    append_context(lane, activity_key, span.outer);
    set_stated_activity(thread, lane, span.outer);
    thread.open_scopes = span.scope.level;
  } else {
    append_context(lane, activity_key, thread.activity);
  }
  leave(lane, mark);
  return true;
}

}  // namespace evtrace::inline v1::detail
