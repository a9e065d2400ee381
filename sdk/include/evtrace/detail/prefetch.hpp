#pragma once

#include <cstddef>
#include <evtrace/detail/config.hpp>

namespace evtrace::inline v1::detail {

/// For one who writes in order to memory that another core has read. This far ahead, the caches
/// and the TLB are filled in time.
template <std::size_t Distance = 2048>
EVTRACE_DETAIL_INLINE void prefetch_ahead_of(const void* place) noexcept {
#ifdef __x86_64__
  // The builtin would only read the line, and the store then wait for the other core to give it up.
  asm("prefetchw %0" : : "m"(static_cast<const std::byte*>(place)[Distance]));
#else
  __builtin_prefetch(static_cast<const std::byte*>(place) + Distance, 1);
#endif
}

}  // namespace evtrace::inline v1::detail
