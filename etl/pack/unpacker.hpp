#pragma once

#include "base/text.hpp"

namespace evtrace::inline v1::etl {

/// Restores the records of a packed buffer, with or without zstd. Returns how many bytes of `into`
/// they fill, which is fewer than all if the content is damaged. Unless it `is_whole`, it cannot be
/// checked, and gives what is there.
std::size_t unpack(byte_view content, std::span<std::byte> into, bool is_whole);

}  // namespace evtrace::inline v1::etl
