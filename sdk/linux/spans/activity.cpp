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

void mark_ended(thread_state& thread, std::uint32_t level) {
  if (level < tracked_scopes) {
    thread.ended_levels |= std::uint64_t{1} << level;
  } else {
    ++thread.ended_deeper;
  }
}

/// Beyond the tracked levels it is known only how many have ended, so those go all at once.
void pop_ended_scopes(thread_state& thread) {
  std::uint32_t level = thread.open_scopes;
  if (level > tracked_scopes) {
    if (thread.ended_deeper < level - tracked_scopes) return;
    thread.ended_deeper -= level - tracked_scopes;
    level = tracked_scopes;
  }
  for (; level != 0 && (thread.ended_levels >> (level - 1) & 1) != 0; --level)
    thread.ended_levels &= ~(std::uint64_t{1} << (level - 1));
  if (level == thread.open_scopes) return;
  change_activity(thread, thread.outer_activities[level]);
  thread.open_scopes = level;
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
  if (thread.unsettled.load(std::memory_order_relaxed) != 0 && thread.unsettled.exchange(0) != 0)
    pop_ended_scopes(thread);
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
  place = {thread, thread->thread_id, thread->open_scopes++};
  compiler_fence();
  if (place.level <= tracked_scopes) thread->outer_activities[place.level] = parent;
  change_activity(*thread, id);
  return parent;
}

void close_scope(const scope_place& place, const guid& parent) noexcept {
  auto* const owner = static_cast<thread_state*>(place.thread);
  // The thread may have ended, and another have taken over its state.
  if (owner == nullptr || owner->thread_id != place.thread_id) return;
  if (owner != this_thread()) {
    mark_ended(*owner, place.level);
    owner->unsettled = 1;
    // Against the owner's store of a limit, after which it looks at `unsettled` again.
    for (session_set rest = owner->lanes_in_use; rest != 0; rest &= rest - 1)
      first_lane(*owner, rest).limit = 0;
    return;
  }
  if (place.level + 1 == owner->open_scopes) {
    change_activity(*owner,
                    place.level < tracked_scopes ? owner->outer_activities[place.level] : parent);
    owner->open_scopes = place.level;
  } else {
    mark_ended(*owner, place.level);
  }
  pop_ended_scopes(*owner);
}

}  // namespace detail

guid current_activity() noexcept {
  const detail::thread_state* const thread = detail::settled_thread();
  return thread != nullptr ? thread->activity : guid{};
}

guid new_activity_id() noexcept { return detail::new_child_of(current_activity()); }

}  // namespace evtrace::inline v1
