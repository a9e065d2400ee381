#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
#pragma GCC visibility push(default)
[[gnu::weak]] void AnnotateBenignRaceSized(const char* file, int line, const volatile void* memory,
                                           std::size_t size, const char* description);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);
[[gnu::weak]] void __msan_scoped_disable_interceptor_checks();
[[gnu::weak]] void __msan_scoped_enable_interceptor_checks();
[[gnu::weak]] void __sanitizer_syscall_pre_impl_close(long file);
#pragma GCC visibility pop
}
// NOLINTEND(bugprone-reserved-identifier)

// A host may run under a sanitizer whether or not this library was compiled for one. Each of these
// does nothing unless that sanitizer's runtime is in the process.
namespace evtrace::inline v1::detail {

// The project's own tests instrument everything, and want every race reported.
#ifdef EVTRACE_THREAD_SANITIZER
inline constexpr bool hides_races = false;
#else
inline constexpr bool hides_races = true;
#endif

/// ThreadSanitizer cannot see what orders the uses of the SDK's memory: the kernel, another
/// process, or code that is not instrumented. To tell it of an order would hide the host's races.
inline void exempt_from_race_reports(const void* memory, std::size_t size) noexcept {
  if (hides_races && AnnotateBenignRaceSized != nullptr)
    AnnotateBenignRaceSized("", 0, memory, size, "evtrace");
}

/// ThreadSanitizer would otherwise see a race with the next thread that gets this number.
inline void announce_close(int file) noexcept {
  if (__sanitizer_syscall_pre_impl_close != nullptr) __sanitizer_syscall_pre_impl_close(file);
}

/// While it lives, what this thread hands to the C library is not checked. A sanitizer sees those
/// calls, but not the code around them that initialises the memory or guards it.
class unchecked_scope {
 public:
  // ThreadSanitizer's "writes" cover reads too.
  unchecked_scope() noexcept {
    if (hides_races && AnnotateIgnoreWritesBegin != nullptr) AnnotateIgnoreWritesBegin("", 0);
    if (__msan_scoped_disable_interceptor_checks != nullptr)
      __msan_scoped_disable_interceptor_checks();
  }

  unchecked_scope(const unchecked_scope&) = delete;
  unchecked_scope& operator=(const unchecked_scope&) = delete;
  ~unchecked_scope() {
    if (hides_races && AnnotateIgnoreWritesEnd != nullptr) AnnotateIgnoreWritesEnd("", 0);
    if (__msan_scoped_enable_interceptor_checks != nullptr)
      __msan_scoped_enable_interceptor_checks();
  }
};

}  // namespace evtrace::inline v1::detail
