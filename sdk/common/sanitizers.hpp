#pragma once

#include <cstddef>

// A host may run under a sanitizer whether or not this library was compiled for one. Each of these
// does nothing unless that sanitizer's runtime is in the process.
namespace evtrace::inline v1::detail {

/// ThreadSanitizer cannot see what orders the uses of the SDK's memory: the kernel, another
/// process, or code that is not instrumented. To tell it of an order would hide the host's races.
void exempt_from_race_reports(const void* memory, std::size_t size) noexcept;

/// While it lives, what this thread hands to the C library is not checked. A sanitizer sees those
/// calls, but not the code around them that initialises the memory or guards it.
class unchecked_scope {
 public:
  unchecked_scope() noexcept;
  unchecked_scope(const unchecked_scope&) = delete;
  unchecked_scope& operator=(const unchecked_scope&) = delete;
  ~unchecked_scope();
};

}  // namespace evtrace::inline v1::detail
