#pragma once

#include <chrono>

#include "session/control/pool.hpp"

namespace evtrace::inline v1::collect {

enum class reply : std::uint8_t { done, collector_gone, timed_out };

/// Asks a collector, in this process or another, and waits for it while it makes progress.
reply ask(const pool& shared, request_counter& request, std::chrono::seconds patience);

/// Asks without waiting. Safe in a signal handler.
std::uint32_t post(const pool& shared, request_counter& request) noexcept;

void answer(request_counter& request, std::uint32_t asked);

}  // namespace evtrace::inline v1::collect
