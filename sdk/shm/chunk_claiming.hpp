#pragma once

#include "sdk/shm/pool_layout.hpp"

namespace evtrace::inline v1::detail {

struct chunk_wish {
  std::size_t payload_size = 0;  ///< Of the event that it must hold.
  std::size_t recent_bytes = 0;  ///< That the thread has lately written.
};

/// Gives an entered lane a fresh chunk. False if none is free.
bool try_claim_chunk(const pool_view& pool, lane& lane, chunk_wish wish) noexcept;

/// Of the chunk that the lane has a lease on.
std::size_t size_of_chunk(const pool_view& pool, const lane& lane) noexcept;

/// An entered lane gives up its chunk, if it still has one.
void seal_chunk(const pool_view& pool, lane& lane) noexcept;

inline bool has_lease(const lane& lane) noexcept {
  return lane.lease != 0 && lane.seat->lease.load(std::memory_order_relaxed) == lane.lease;
}

}  // namespace evtrace::inline v1::detail
