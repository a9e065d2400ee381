#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <cstdint>
#include <evtrace/detail/config.hpp>

namespace evtrace::inline v1 {

/// On Windows, how many enabled events of this EXE or DLL did not reach all their trace sessions.
/// Always 0 on Linux, where each trace counts its own losses.
[[nodiscard]] EVTRACE_DETAIL_HIDDEN std::uint64_t events_refused_by_etw() noexcept;

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
