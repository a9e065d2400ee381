#pragma once

#include <cstdint>
#include <evtrace/detail/config.hpp>

namespace evtrace::inline v1::detail {

enum class cycle_counter_kind : std::uint8_t { none, x86_64, aarch64 };

#if defined(__x86_64__)
inline constexpr auto own_cycle_counter = cycle_counter_kind::x86_64;
#elif defined(__aarch64__)
inline constexpr auto own_cycle_counter = cycle_counter_kind::aarch64;
#else
inline constexpr auto own_cycle_counter = cycle_counter_kind::none;
#endif

/// Nanoseconds since boot. Unlike the wall clock it is never stepped.
EVTRACE_DETAIL_HIDDEN std::uint64_t boot_time() noexcept;

/// A session uses the cycle counter only where the kernel trusts it as its own clock source.
EVTRACE_DETAIL_INLINE std::uint64_t read_ticks([[maybe_unused]] bool cycle_counter) noexcept {
#if defined(__x86_64__)
  if (cycle_counter) [[likely]]
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  if (cycle_counter) [[likely]] {
    std::uint64_t count = 0;
    // Without the isb it may be read early, and an event dated before one that it waited for.
    asm volatile("isb; mrs %0, cntvct_el0" : "=r"(count));
    // At 1 GHz the count is close to the boot time, which other writers of the session may give.
    return count | std::uint64_t{1} << 62;
  }
#endif
  return boot_time();
}

}  // namespace evtrace::inline v1::detail
