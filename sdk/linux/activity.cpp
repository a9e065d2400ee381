#include <evtrace/activity.hpp>
#include <evtrace/detail/back_end/linux/write.hpp>

#include "sdk/common/activity_family.hpp"
#include "sdk/linux/process.hpp"

namespace evtrace::inline v1 {

guid current_activity() noexcept {
  const detail::thread_state* const thread = detail::this_thread();
  return thread != nullptr ? thread->activity : guid{};
}

guid new_activity_id() noexcept {
  const detail::sys::host_guard guard;
  const detail::process_block* const process = detail::find_process_block();
  if (process == nullptr) return {};
  detail::process_state& state = *process->state;
  if (std::uint64_t unset = 0; state.activity_prefix.load() == unset) {
    state.activity_prefix.compare_exchange_strong(unset, detail::sys::random_number());
  }
  return detail::make_activity_id(state.activity_prefix, ++state.activity_count,
                                  current_activity());
}

guid detail::exchange_activity(const guid& id) noexcept {
  thread_state* const thread = this_thread();
  if (thread == nullptr) return {};
  const guid previous = std::exchange(thread->activity, id);
  // Raised last, so that what a signal handler states in between is stated again.
  compiler_fence();
  ++thread->activity_serial;
  leave_fast_path(*thread);
  return previous;
}

}  // namespace evtrace::inline v1
