#include "sdk/linux/kept_thread_id.hpp"

#include <pthread.h>

#include <algorithm>
#include <span>

namespace evtrace::inline v1::detail {

constinit std::atomic<std::ptrdiff_t> kept_thread_id::offset{0};

// The kernel's id of a thread's clock is made of the thread's own.
std::uint32_t kept_thread_id::ask() noexcept {
  clockid_t clock = 0;
  ::pthread_getcpuclockid(::pthread_self(), &clock);
  return static_cast<std::uint32_t>(~(clock >> 3));
}

// glibc's descriptor of a thread is larger than this, and has the id near its start. If a second
// word happens to equal it, a later thread will tell which it is.
void kept_thread_id::locate() noexcept {
  if (offset != 0) return;
  const std::span descriptor{reinterpret_cast<const std::uint32_t*>(::pthread_self()), 256};
  const std::uint32_t id = ask();
  if (std::ranges::count(descriptor, id) != 1) return;
  offset = reinterpret_cast<const char*>(&*std::ranges::find(descriptor, id)) -
           static_cast<const char*>(__builtin_thread_pointer());
}

}  // namespace evtrace::inline v1::detail
