#pragma once

#include <array>
#include <bit>
#include <evtrace/detail/declaring/schema_format.hpp>
#include <evtrace/guid.hpp>

namespace evtrace::inline v1::detail {

/// Sampling decides by this number. Any id has one, and a new id can be made to share another's.
constexpr std::uint32_t family_of(const guid& activity) noexcept {
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(activity);
  return static_cast<std::uint32_t>(combine_hash(combine_hash(0, high), low & UINT32_MAX) ^
                                    low >> 32);
}

/// Different for each count. It is of its parent's family, if it has a parent.
constexpr guid make_activity_id(std::uint64_t prefix, std::uint64_t count,
                                const guid& parent) noexcept {
  std::array<std::uint64_t, 2> words{count & UINT32_MAX, prefix + (count >> 32)};
  if (parent != guid{})
    words[0] |= std::uint64_t{family_of(std::bit_cast<guid>(words)) ^ family_of(parent)} << 32;
  return std::bit_cast<guid>(words);
}

}  // namespace evtrace::inline v1::detail
