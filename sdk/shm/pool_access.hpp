#pragma once

#include "sdk/common/byte_reader.hpp"
#include "sdk/shm/pool_layout.hpp"

// What a writer does to a pool outside the fast path. A writer that is killed at any point of these
// leaves nothing that another must repair or wait for.
namespace evtrace::inline v1::detail {

/// Stores a schema unless an equal one is there. False if there is no room.
bool publish_schema(const pool_view& pool, byte_view schema) noexcept;

bool is_published(const pool_view& pool, std::uint64_t schema_hash) noexcept;

/// A parked seat if there is one. Null if all are taken.
seat* claim_seat(const pool_view& pool, std::uint32_t process_token) noexcept;

/// Lets a lane carry on in the chunk whose lease came with its seat, if there is one.
void resume_chunk(const pool_view& pool, lane& lane) noexcept;

/// Null if all are taken. The caller fills it in, and then marks it as whole.
process_entry* claim_entry(const pool_view& pool, std::uint32_t process_token) noexcept;

/// Whether the chunk of half a pool's claims ago is still not free.
bool is_half_full(const pool_view& pool) noexcept;

/// Gives an entered lane a fresh chunk. False if none is free.
bool try_claim_chunk(const pool_view& pool, lane& lane) noexcept;

/// Whether the collector has asked to be woken by this ticket or an earlier one. They wrap around.
inline bool wakes_collector(const pool_header& header, std::uint32_t ticket) noexcept {
  return static_cast<std::int32_t>(ticket - header.wake_ticket.load()) >= 0;
}

void count_loss(const pool_view& pool, loss_cause cause, std::uint64_t ticks) noexcept;

}  // namespace evtrace::inline v1::detail
