#include <windows.h>

#include <evtrace/capture_state.hpp>
#include <utility>

#include "sdk/windows/registration.hpp"

namespace evtrace::inline v1 {
namespace detail {
namespace {

constinit std::atomic<bool> is_polling{false};

/// Ends a thread's turn at the callbacks, also when one throws.
struct polling_turn {
  ~polling_turn() { is_polling = false; }
};

constinit std::atomic<capture_hook*> hooks{nullptr};

}  // namespace

capture_hook::capture_hook(const schema_header& schema, void (*function)()) noexcept
    : provider{&schema}, callback{function}, next{hooks} {
  while (!hooks.compare_exchange_weak(next, this)) continue;
}

/// A binary's hooks all go when it does.
capture_hook::~capture_hook() { hooks = nullptr; }

}  // namespace detail

void poll() {
  if (detail::is_polling.exchange(true)) return;
  const detail::polling_turn turn;
  for (detail::capture_hook* hook = detail::hooks; hook != nullptr; hook = hook->next) {
    const detail::registration* const provider = detail::registration::of(*hook->provider);
    if (provider == nullptr || !provider->wants({})) continue;
    const std::uint64_t requests = provider->requests();
    if (std::exchange(hook->request_seen[0], requests) != requests) hook->callback();
  }
}

capture_thread::capture_thread() noexcept {
  const auto body = [](void* self) -> DWORD {
    constexpr DWORD period_ms = 50;
    for (auto& stopping = static_cast<capture_thread*>(self)->stopping_; stopping == 0;) {
      poll();
      SleepEx(period_ms, TRUE);
    }
    return 0;
  };
  thread_ = CreateThread(nullptr, 0, body, this, 0, nullptr);
  if (thread_ != nullptr) process_ = GetCurrentProcessId();
}

capture_thread::~capture_thread() {
  if (thread_ == nullptr) return;
  stopping_ = 1;
  QueueUserAPC([](ULONG_PTR) {}, thread_, 0);
  WaitForSingleObject(thread_, INFINITE);
  CloseHandle(thread_);
}

}  // namespace evtrace::inline v1
