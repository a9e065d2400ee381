#pragma once

#include <array>
#include <bit>
#include <evtrace/detail/config.hpp>
#include <evtrace/guid.hpp>

// An activity's id holds two numbers. One is its own, and is what W3C calls a span id. The other
// names its family, which it shares with its parent: sampling decides by that, and a W3C trace id
// leads to it. Any other GUID can be taken apart in the same way.
namespace evtrace::inline v1::detail {

using activity_words = std::array<std::uint64_t, 2>;

inline constexpr std::uint64_t activity_spread = 0x9E3779B97F4A7C15;

/// It wraps around, and -fsanitize=integer is not to report that.
constexpr std::uint64_t wrapping_product(std::uint64_t a, std::uint64_t b) noexcept {
  std::uint64_t product = 0;
  static_cast<void>(EVTRACE_DETAIL_MULTIPLY_WRAPPING(a, b, &product));
  return product;
}

constexpr std::uint64_t span_number_of(const guid& activity) noexcept {
  return std::bit_cast<activity_words>(activity)[1];
}

constexpr std::uint64_t family_of(const guid& activity) noexcept {
  const auto words = std::bit_cast<activity_words>(activity);
  return words[0] ^ wrapping_product(words[1], activity_spread);
}

constexpr guid activity_in(std::uint64_t family, std::uint64_t span_number) noexcept {
  return std::bit_cast<guid>(
      activity_words{family ^ wrapping_product(span_number, activity_spread), span_number});
}

constexpr std::uint64_t root_family(std::uint64_t span_number, std::uint64_t seed) noexcept {
  return wrapping_product(span_number, 0xD6E8FEB86659FD93) ^ seed;
}

/// Without a parent it founds a family, which `seed` keeps apart from those of other processes.
constexpr guid child_activity(const guid& parent, std::uint64_t span_number,
                              std::uint64_t seed) noexcept {
  return activity_in(parent != guid{} ? family_of(parent) : root_family(span_number, seed),
                     span_number);
}

}  // namespace evtrace::inline v1::detail
