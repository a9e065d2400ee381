#pragma once

#include "sdk/shm/chunk_claiming.hpp"
#include "sdk/shm/pool_access.hpp"

// The steps of the protocol that sleep or wake, and so need the kernel.
namespace evtrace::inline v1::detail {

/// Gives an entered lane a fresh chunk, waiting for one if the session blocks.
bool claim_chunk(const pool_view& pool, lane& lane, chunk_wish wish = {}) noexcept;

void wake_collector(pool_header& header) noexcept;

}  // namespace evtrace::inline v1::detail
