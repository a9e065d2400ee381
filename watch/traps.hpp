#pragma once

#include "watch/watched_range.hpp"

// The SIGSEGV and SIGTRAP handlers. Signals that are not theirs go to the handlers that were there
// before.
namespace evtrace::inline v1::watching {

struct active_watches {
  std::vector<watched_range*> ranges;
  std::vector<std::uintptr_t> protected_pages;  ///< Sorted.
};

/// Installs the handlers at the first call. Returns once none of them uses the previous set. One
/// caller at a time.
void publish(active_watches next);

/// In a child of fork, where those that were inside a handler will never leave it.
void forget_other_threads() noexcept;

void set_protection(std::uintptr_t page, bool writable) noexcept;

}  // namespace evtrace::inline v1::watching
