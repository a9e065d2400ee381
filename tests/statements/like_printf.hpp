#pragma once

// Each file here is built twice. With WITH_PRINTF it prints what the other build must log, which
// also shows that printf takes all that the file asks for.

#ifdef WITH_PRINTF

#include <cstdio>
#define LOG std::printf
#define SCOPE(...) const int PASTE(scope, __COUNTER__) [[maybe_unused]] = std::printf(__VA_ARGS__)

#else

#include <evtrace/evtrace.hpp>
struct Like : evtrace::provider<Like> {
  static constexpr evtrace::provider_info info{.name = "Like"};
};
#define LOG(...) EVTRACE_LOG(Like, info, __VA_ARGS__)
#define SCOPE(...) EVTRACE_NAMED_SCOPE(PASTE(scope, __COUNTER__), Like, __VA_ARGS__)

#endif

#define PASTE_AS_GIVEN(a, b) a##b
#define PASTE(a, b) PASTE_AS_GIVEN(a, b)
