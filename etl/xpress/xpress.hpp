#pragma once

#include "base/text.hpp"

// MS-XCA's plain LZ77, in which .etl buffers are compressed.
namespace evtrace::inline v1::etl {

/// Returns how many bytes of `into` it filled: fewer than all if the input is cut short or damaged.
std::size_t xpress_expand(byte_view packed, std::span<std::byte> into);

}  // namespace evtrace::inline v1::etl
