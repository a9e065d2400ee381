#pragma once

#include "sdk/common/byte_reader.hpp"
#include "sdk/shm/pool_layout.hpp"

namespace evtrace::inline v1::detail {

/// Stores a schema unless an open page has an equal one. False if there is no room.
bool publish_schema(const pool_view& pool, byte_view schema) noexcept;

bool is_published(const pool_view& pool, std::uint64_t schema_hash) noexcept;

}  // namespace evtrace::inline v1::detail
