#pragma once

#include "sdk/common/byte_reader.hpp"
#include "sdk/shm/pool_layout.hpp"

// What a writer does to a pool outside the fast path. A writer that is killed at any point of these
// leaves nothing that another must repair or wait for.
namespace evtrace::inline v1::detail {

/// Null if all are taken.
seat* claim_seat(const pool_view& pool, std::uint32_t process_token) noexcept;

/// Null if all are taken. The caller fills it in, and then marks it as whole.
process_entry* claim_entry(const pool_view& pool, std::uint32_t process_token) noexcept;

/// Whether so much has been claimed that the collector wants to be woken.
inline bool wakes_collector(const pool_header& header) noexcept {
  return static_cast<std::int32_t>(header.room_claimed.load() - header.wake_at.load()) >= 0;
}

void count_loss(const pool_view& pool, loss_cause cause, std::uint64_t ticks) noexcept;

}  // namespace evtrace::inline v1::detail
