#pragma once

#include <evtrace/detail/back_end/linux/own_lane.hpp>

namespace evtrace::inline v1::detail {

/// The calling thread's id as the C library keeps it, which takes no system call.
class kept_thread_id {
 public:
  static std::uint32_t get() noexcept {
    const std::ptrdiff_t known = offset.load(std::memory_order_relaxed);
    if (known == 0) [[unlikely]]
      return ask();
    return *reinterpret_cast<const std::uint32_t*>(
        static_cast<const char*>(__builtin_thread_pointer()) + known);
  }

  /// Tries to find where it is kept. To ask for it instead takes two calls into the C library.
  static void locate() noexcept;

 private:
  static std::uint32_t ask() noexcept;

  EVTRACE_DETAIL_HIDDEN static std::atomic<std::ptrdiff_t> offset;  ///< From the thread pointer.
};

}  // namespace evtrace::inline v1::detail
