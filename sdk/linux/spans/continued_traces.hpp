#pragma once

#include "sdk/common/trace_context.hpp"

// The W3C traces that came from elsewhere, by their family. An activity's id has no room for all of
// such a trace's id, and yet is all that a program carries from thread to thread.
namespace evtrace::inline v1::detail {

/// The trace is remembered until the result is released, and then until its room is needed. 0 if
/// there is nothing to release.
std::uint32_t hold_trace(const traceparent& header) noexcept;
void release_trace(std::uint32_t held) noexcept;

}  // namespace evtrace::inline v1::detail
