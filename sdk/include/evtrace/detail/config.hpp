#pragma once

#include <evtrace/detail/compiler.h>

#if __cplusplus < 202002L
#error "evtrace: needs C++20; compile with -std=c++20 or later"
#else
#include <bit>

static_assert(sizeof(void*) == 8 && std::endian::native == std::endian::little,
              "evtrace: only 64-bit little-endian targets are supported");
#endif

#define EVTRACE_DETAIL_INLINE EVTRACE_DETAIL_ALWAYS_INLINE EVTRACE_DETAIL_HIDDEN inline
