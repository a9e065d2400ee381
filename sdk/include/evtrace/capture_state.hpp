#pragma once

#include <evtrace/detail/header_begin.hpp>

#ifndef _WIN32
#include <pthread.h>
#endif

#include <array>
#include <evtrace/detail/back_end/site.hpp>

// A provider with `static void on_capture_state()` is asked to write its state again whenever a
// trace session starts to want it, or is updated.
namespace evtrace::inline v1 {

/// Runs the callbacks that are due, on this thread. Cheap when none is. Not for a signal handler.
EVTRACE_DETAIL_HIDDEN void poll();

/// Calls poll() on a thread of its own, for a program with no loop to call it from.
class capture_thread {
 public:
  capture_thread() noexcept;
  capture_thread(const capture_thread&) = delete;
  capture_thread& operator=(const capture_thread&) = delete;
  ~capture_thread();

  /// False if the thread could not be started.
  [[nodiscard]] bool running() const noexcept { return process_ != 0; }

 private:
  std::atomic<std::uint32_t> stopping_{0};
  std::uint32_t process_ = 0;
#ifdef _WIN32
  void* thread_ = nullptr;
#else
  pthread_t thread_{};
#endif
};

namespace detail {

/// Links a callback into the process's list while its binary is loaded. Other copies of the SDK
/// read it, so its layout is fixed.
struct capture_hook {
  capture_hook(const schema_header& schema, void (*function)()) noexcept;
  capture_hook(const capture_hook&) = delete;
  capture_hook& operator=(const capture_hook&) = delete;
  ~capture_hook();

  std::array<std::uint64_t, 2> zeros_before{};
  const schema_header* provider;
  std::array<std::uint64_t, 3> zeros_after{};
  void (*callback)();
  capture_hook* next = nullptr;
  std::array<std::uint64_t, session_slots> request_seen{};
};

template <class Provider>
EVTRACE_DETAIL_HIDDEN inline capture_hook capture_hook_of{schema_access::of<Provider>(),
                                                          &Provider::on_capture_state};

}  // namespace detail
}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
