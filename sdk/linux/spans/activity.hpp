#pragma once

#include <evtrace/detail/back_end/linux/scopes.hpp>

namespace evtrace::inline v1::detail {

/// Takes note of the scopes that other threads have ended for this one.
void settle_scopes(thread_state& thread) noexcept;

/// A new id in the parent's family. Zeros if there is no memory.
guid new_child_of(const guid& parent) noexcept;

}  // namespace evtrace::inline v1::detail
