#include <evtrace/capture_state.hpp>

#include "interest.hpp"

namespace evtrace::inline v1 {
namespace detail {
namespace {

/// Guards the list, and is held during callbacks so that their library cannot be unloaded. The
/// thread that holds it may take it again, since a callback may load a library.
class hook_lock {
 public:
  hook_lock(process_state& process, bool wait) : holder_{process.capture_lock} {
    constexpr std::uint64_t retry_ns = 1'000'000;
    const std::uint32_t self = sys::thread_id();
    for (std::uint32_t other = 0; !(owned_ = holder_.compare_exchange_strong(other, self));
         other = 0) {
      if (other == self || !wait) break;
      sys::futex_wait(holder_, other, retry_ns);
    }
  }
  hook_lock(const hook_lock&) = delete;
  hook_lock& operator=(const hook_lock&) = delete;
  ~hook_lock() {
    if (owned_) holder_ = 0;
  }

  [[nodiscard]] bool owned() const { return owned_; }

 private:
  std::atomic<std::uint32_t>& holder_;
  bool owned_ = false;
};

bool take_requests(const process_block& process, capture_hook& hook) {
  bool due = false;
  for (std::size_t slot = 0; slot < session_slots; ++slot) {
    const session_slot* const session = process.slot(slot).slot;
    const std::uint64_t id = session != nullptr ? session->id.load() : 0;
    if (id == 0 || interest_in(hook.probe, process, slot, id) == interest::none) continue;
    const std::uint64_t request =
        combine_hash(id + session->capture_serial, process.state->process_id);
    due = std::exchange(hook.request_seen[slot], request) != request || due;
  }
  return due;
}

}  // namespace

capture_hook::capture_hook(const schema_header& provider, void (*function)()) noexcept
    : probe{.provider = &provider}, callback{function} {
  process_block* const process = find_process_block();
  if (process == nullptr) return;
  const hook_lock lock{*process->state, true};
  next = std::exchange(process->capture_hooks, this);
  process->state->generation_polled = 0;
}

capture_hook::~capture_hook() {
  process_block* const process = find_process_block();
  if (process == nullptr) return;
  const hook_lock lock{*process->state, true};
  capture_hook** link = &process->capture_hooks;
  while (*link != nullptr && *link != this) link = &(*link)->next;
  if (*link == this) *link = next;
}

}  // namespace detail

void poll() {
  const detail::process_block* const process = detail::this_process();
  if (process == nullptr) return;
  const std::uint64_t generation = process->link.load()->generation();
  if (process->state->generation_polled == generation) return;
  const detail::hook_lock lock{*process->state, false};
  if (!lock.owned()) return;
  process->state->generation_polled = generation;
  for (detail::capture_hook* hook = process->capture_hooks; hook != nullptr; hook = hook->next) {
    if (detail::take_requests(*process, *hook)) hook->callback();
  }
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
