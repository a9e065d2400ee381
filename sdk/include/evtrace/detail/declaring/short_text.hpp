#pragma once

#include <cstdint>
#include <string_view>

namespace evtrace::inline v1::detail {

/// A name that is put together while compiling. What exceeds its room is left out.
template <std::size_t Room>
struct short_text {
  constexpr short_text& add(std::string_view more) {
    for (const char c : more) {
      if (size < Room) chars[size++] = c;
    }
    return *this;
  }

  constexpr short_text& add(std::uint64_t number) {
    if (number >= 10) add(number / 10);
    return add(std::string_view{"0123456789"}.substr(number % 10, 1));
  }

  [[nodiscard]] constexpr std::string_view view() const { return {chars, size}; }

  char chars[Room]{};  // NOLINT(modernize-avoid-c-arrays): the cheapest for the compiler
  std::size_t size = 0;
};

}  // namespace evtrace::inline v1::detail
