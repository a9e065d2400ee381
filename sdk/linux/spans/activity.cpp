#include "sdk/linux/spans/activity.hpp"

#include <evtrace/detail/spans/activity_ids.hpp>

#include "sdk/linux/process.hpp"

namespace evtrace::inline v1 {
namespace detail {
namespace {

void change_activity(thread_state& thread, const guid& id) {
  set_activity(thread, whole(id));
  leave_fast_path(thread);
}

/// Leaves `level` scopes open, less those on top that other threads have ended.
void pop_scopes(thread_state& thread, std::uint32_t level, guid activity) {
  const bool interrupts = thread.is_settling.load(std::memory_order_relaxed);
  thread.is_settling.store(true, std::memory_order_relaxed);
  compiler_fence();
  // Of those beyond the tracked ones it is known only how many have ended, so they go all at once.
  if (!interrupts && level > tracked_scopes && thread.ended_deeper >= level - tracked_scopes) {
    level = tracked_scopes;
    activity = thread.outer_activities[level];
  }
  for (; !interrupts && level != 0 && level <= tracked_scopes && thread.scope_marks[level - 1] == 0;
       --level)
    activity = thread.outer_activities[level - 1];
  if (level <= tracked_scopes && thread.open_scopes > tracked_scopes) thread.ended_deeper = 0;
  if (level != thread.open_scopes) change_activity(thread, activity);
  thread.open_scopes = level;
  compiler_fence();
  thread.is_settling.store(interrupts, std::memory_order_relaxed);
}

void close_for_another(thread_state& owner, const scope_place& place) {
  if (place.level >= tracked_scopes) {
    ++owner.ended_deeper;
  } else if (std::uint32_t mark = place.mark;
             !owner.scope_marks[place.level].compare_exchange_strong(mark, 0)) {
    return;
  }
  owner.unsettled = 1;
  // Against the owner's store of a limit, after which it looks at `unsettled` again.
  for (session_set rest = owner.lanes_in_use; rest != 0; rest &= rest - 1)
    first_lane(owner, rest).limit = 0;
}

thread_state* settled_thread() {
  thread_state* const thread = this_thread();
  if (thread != nullptr) settle_scopes(*thread);
  return thread;
}

/// Returns the block's first number.
std::uint64_t take_block(thread_state& thread, process_state& process) {
  if (std::uint64_t unset = 0; process.activity_prefix.load() == unset)
    process.activity_prefix.compare_exchange_strong(unset, sys::random_number());
  thread.family_seed = process.activity_prefix;
  const std::uint64_t first =
      (thread.family_seed + ++process.activity_count) * 2 * inside_block | inside_block;
  compiler_fence();
  thread.next_span_number = first + 1;
  return first;
}

}  // namespace

void settle_scopes(thread_state& thread) noexcept {
  if (thread.unsettled.load(std::memory_order_relaxed) == 0) [[likely]]
    return;
  if (!thread.is_settling.load(std::memory_order_relaxed) && thread.unsettled.exchange(0) != 0)
    pop_scopes(thread, thread.open_scopes, thread.activity);
}

guid new_child_of(const guid& parent) noexcept {
  thread_state* const thread = this_thread();
  if (thread == nullptr) return {};
  std::uint64_t number = count_up(thread->next_span_number);
  if ((number & inside_block) == 0) {
    const sys::host_guard guard;
    number = take_block(*thread, *find_process_block()->state);
  }
  return child_activity(parent, number, thread->family_seed);
}

guid open_scope(const guid& id, scope_place& place) noexcept {
  place = {};
  thread_state* const thread = settled_thread();
  if (thread == nullptr) return {};
  const guid parent = thread->activity;
  place = push_scope(*thread, thread->open_scopes, whole(parent));
  change_activity(*thread, id);
  return parent;
}

void close_scope(const scope_place& place, const guid& parent) noexcept {
  auto* const owner = static_cast<thread_state*>(place.thread);
  if (owner == nullptr) return;
  if (owner != this_thread()) return close_for_another(*owner, place);
  const bool is_tracked = place.level < tracked_scopes;
  if (place.level < owner->open_scopes &&
      (!is_tracked || owner->scope_marks[place.level] == place.mark))
    pop_scopes(*owner, place.level, is_tracked ? owner->outer_activities[place.level] : parent);
}

}  // namespace detail

guid current_activity() noexcept {
  const detail::thread_state* const thread = detail::settled_thread();
  return thread != nullptr ? thread->activity : guid{};
}

guid new_activity_id() noexcept { return detail::new_child_of(current_activity()); }

}  // namespace evtrace::inline v1
