#include <evtrace/capture_state.hpp>

#include "sdk/common/signal_blocker.hpp"
#include "sdk/linux/interest.hpp"

namespace evtrace::inline v1 {
namespace detail {
namespace {

constexpr std::uint64_t retry_ns = 1'000'000;

/// Never held during a callback, which may wait for a thread that is loading a library.
class list_lock {
 public:
  explicit list_lock(process_state& process) : held_{process.hooks_locked} {
    while (held_.exchange(1) != 0) sys::futex_wait(held_, 1, retry_ns);
  }
  list_lock(const list_lock&) = delete;
  list_lock& operator=(const list_lock&) = delete;
  ~list_lock() { held_ = 0; }

 private:
  std::atomic<std::uint32_t>& held_;
};

/// Ends a thread's turn at the callbacks, also when one throws.
struct polling_turn {
  process_state& process;

  ~polling_turn() {
    process.running_hook = nullptr;
    process.polling_thread = 0;
  }
};

bool take_requests(const process_block& process, capture_hook& hook) {
  const site probe{.provider = hook.provider};
  bool due = false;
  for (std::size_t slot = 0; slot < session_slots; ++slot) {
    const session_slot* const session = process.slot(slot).slot;
    const std::uint64_t id = session != nullptr ? session->id.load() : 0;
    if (id == 0 || interest_in(probe, process, slot, id) == interest::none) continue;
    const std::uint64_t request =
        combine_hash(id + session->capture_serial, process.state->process_id);
    due = std::exchange(hook.request_seen[slot], request) != request || due;
  }
  return due;
}

capture_hook* begin_next_due(const process_block& process) {
  const unchecked_scope unchecked;
  const list_lock lock{*process.state};
  capture_hook* hook = process.capture_hooks;
  while (hook != nullptr && !take_requests(process, *hook)) hook = hook->next;
  return process.state->running_hook = hook;
}

}  // namespace

capture_hook::capture_hook(const schema_header& schema, void (*function)()) noexcept
    : provider{&schema}, callback{function} {
  process_block* const process = find_process_block();
  if (process == nullptr) return;
  const list_lock lock{*process->state};
  next = std::exchange(process->capture_hooks, this);
  process->state->generation_polled = 0;
}

capture_hook::~capture_hook() {
  process_block* const process = find_process_block();
  if (process == nullptr) return;
  process_state& state = *process->state;
  {
    const list_lock lock{state};
    capture_hook** link = &process->capture_hooks;
    while (*link != nullptr && *link != this) link = &(*link)->next;
    if (*link == this) *link = next;
  }
  // The library must not go while another thread runs its callback.
  for (std::uint32_t poller = 0;
       state.running_hook == this && (poller = state.polling_thread) != sys::thread_id();)
    sys::futex_wait(state.polling_thread, poller, retry_ns);
}

}  // namespace detail

void poll() {
  const detail::process_block* const process = detail::this_process();
  if (process == nullptr) return;
  const std::uint64_t generation = process->link.load()->generation();
  if (process->state->generation_polled == generation) return;
  if (std::uint32_t nobody = 0;
      !process->state->polling_thread.compare_exchange_strong(nobody, detail::sys::thread_id()))
    return;
  const detail::polling_turn turn{*process->state};
  process->state->generation_polled = generation;
  while (const detail::capture_hook* hook = detail::begin_next_due(*process)) hook->callback();
}

capture_thread::capture_thread() noexcept {
  const auto body = [](void* self) -> void* {
    constexpr std::uint64_t period_ns = 50'000'000;
    ::pthread_setname_np(::pthread_self(), "evtrace-capture");
    for (auto& stopping = static_cast<capture_thread*>(self)->stopping_; stopping == 0;) {
      poll();
      detail::sys::futex_wait(stopping, 0, period_ns);
    }
    return nullptr;
  };
  const detail::unchecked_scope unchecked;
  const detail::sys::signal_blocker inherited_by_the_thread;
  if (::pthread_create(&thread_, nullptr, body, this) == 0) process_ = detail::sys::process_id();
}

capture_thread::~capture_thread() {
  if (process_ != detail::sys::process_id()) return;
  stopping_ = 1;
  detail::sys::futex_wake(stopping_);
  ::pthread_join(thread_, nullptr);
}

}  // namespace evtrace::inline v1
