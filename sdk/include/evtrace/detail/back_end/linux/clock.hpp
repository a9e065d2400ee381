#pragma once

#include <cstdint>
#include <evtrace/detail/config.hpp>

namespace evtrace::inline v1::detail {

#ifdef __x86_64__
inline constexpr bool reads_cycle_counter = true;
#else
inline constexpr bool reads_cycle_counter = false;
#endif

/// Nanoseconds since boot. Unlike the wall clock it is never stepped.
EVTRACE_DETAIL_HIDDEN std::uint64_t boot_time() noexcept;

/// A session uses the cycle counter only where the kernel trusts it as its own clock source.
EVTRACE_DETAIL_INLINE std::uint64_t read_ticks([[maybe_unused]] bool cycle_counter) noexcept {
#ifdef __x86_64__
  if (cycle_counter) [[likely]]
    return __builtin_ia32_rdtsc();
#endif
  return boot_time();
}

}  // namespace evtrace::inline v1::detail
