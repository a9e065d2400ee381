#pragma once

#include <evtrace/detail/compiler.h>

#include <cstddef>

// A function that passes strings or containers carries the standard library's ABI in its name. A
// program of another ABI then fails to link, and the missing symbol gives the reason.
#if defined(_LIBCPP_VERSION)
#define EVTRACE_DETAIL_STRING_TAG "needs_evtrace_built_with_libcxx"
#elif _GLIBCXX_USE_CXX11_ABI
#define EVTRACE_DETAIL_STRING_TAG "needs_evtrace_built_with_libstdcxx_CXX11_ABI"
#else
#define EVTRACE_DETAIL_STRING_TAG "needs_evtrace_built_with_GLIBCXX_USE_CXX11_ABI_0"
#endif

#if defined(_GLIBCXX_DEBUG) && defined(__GLIBCXX__)
#define EVTRACE_DETAIL_VECTOR_TAG "needs_evtrace_built_with_GLIBCXX_DEBUG"
#else
#define EVTRACE_DETAIL_VECTOR_TAG "without_debug_containers"
#endif

#define EVTRACE_DETAIL_PASSES_STRINGS EVTRACE_DETAIL_ABI_TAG(EVTRACE_DETAIL_STRING_TAG)
#define EVTRACE_DETAIL_PASSES_VECTORS \
  EVTRACE_DETAIL_ABI_TAG(EVTRACE_DETAIL_STRING_TAG, EVTRACE_DETAIL_VECTOR_TAG)
