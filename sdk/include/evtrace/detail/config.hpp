#pragma once

#if __cplusplus < 202002L
#error "evtrace: needs C++20; compile with -std=c++20 or later"
#else
#include <bit>

static_assert(sizeof(void*) == 8 && std::endian::native == std::endian::little,
              "evtrace: only 64-bit little-endian targets are supported");
#endif

// Each binary keeps its own copy: another build's is never interposed, and dlclose still works.
#define EVTRACE_DETAIL_HIDDEN [[gnu::visibility("hidden")]]
#define EVTRACE_DETAIL_INLINE [[gnu::always_inline, gnu::visibility("hidden")]] inline
