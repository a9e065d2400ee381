#pragma once

#include "sdk/common/byte_reader.hpp"
#include "sdk/shm/pool_layout.hpp"

// What a writer does to a pool outside the fast path. A writer that is killed at any point of these
// leaves nothing that another must repair or wait for.
namespace evtrace::inline v1::detail {

/// Stores a schema unless an equal one is there. False if there is no room.
bool publish_schema(const pool_view& pool, byte_view schema) noexcept;

bool is_published(const pool_view& pool, std::uint64_t schema_hash) noexcept;

/// Null if all are taken.
seat* claim_seat(const pool_view& pool, std::uint32_t process_token) noexcept;

/// Gives an entered lane a fresh chunk, waiting for one if the session blocks.
bool claim_chunk(const pool_view& pool, lane& way) noexcept;

void count_loss(const pool_view& pool, loss_cause cause) noexcept;
void wake_collector(pool_header& header) noexcept;

}  // namespace evtrace::inline v1::detail
