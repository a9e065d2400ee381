#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <evtrace/detail/ascii.hpp>
#include <evtrace/detail/config.hpp>
#include <evtrace/detail/sha1.hpp>
#include <optional>
#include <string_view>

namespace evtrace::inline v1 {

/// A GUID, laid out as on Windows.
struct guid {
  std::uint32_t data1 = 0;
  std::uint16_t data2 = 0;
  std::uint16_t data3 = 0;
  std::array<std::uint8_t, 8> data4{};

  /// Reads xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx, with or without braces.
  static constexpr std::optional<guid> parse(std::string_view text) {
    if (text.starts_with('{') && text.ends_with('}')) text = text.substr(1, text.size() - 2);
    if (text.size() != 36) return std::nullopt;
    constexpr std::array<std::size_t, 16> position{6,  4,  2,  0,  11, 9,  16, 14,
                                                   19, 21, 24, 26, 28, 30, 32, 34};
    if (text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-') {
      return std::nullopt;
    }
    std::array<std::uint8_t, 16> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const int high = detail::hex_value(text[position[i]]);
      const int low = detail::hex_value(text[position[i] + 1]);
      if (high < 0 || low < 0) return std::nullopt;
      bytes[i] = static_cast<std::uint8_t>(high * 16 + low);
    }
    return std::bit_cast<guid>(bytes);
  }

  /// The GUID that EventSource gives a provider's name. Empty unless the name is ASCII.
  static constexpr std::optional<guid> from_name(std::string_view name) {
    constexpr std::array<std::uint8_t, 16> eventsource_namespace{0x48, 0x2C, 0x2D, 0xB2, 0xC3, 0x90,
                                                                 0x47, 0xC8, 0x87, 0xF8, 0x1A, 0x15,
                                                                 0xBF, 0xC1, 0x30, 0xFB};
    detail::sha1 hash;
    for (const std::uint8_t byte : eventsource_namespace) hash.add(byte);
    for (const char c : name) {
      if (!detail::is_ascii(c)) return std::nullopt;
      hash.add(0);
      hash.add(static_cast<std::uint8_t>(detail::to_upper(c)));
    }
    const auto digest = hash.finish();
    std::array<std::uint8_t, 16> bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = digest[i];
    bytes[7] = static_cast<std::uint8_t>((bytes[7] & 0x0F) | 0x50);
    return std::bit_cast<guid>(bytes);
  }

  /// The 36 lower-case characters, without braces or a terminator.
  [[nodiscard]] constexpr std::array<char, 36> to_chars() const {
    constexpr std::array<std::size_t, 16> order{3, 2, 1,  0,  5,  4,  7,  6,
                                                8, 9, 10, 11, 12, 13, 14, 15};
    constexpr std::string_view digits = "0123456789abcdef";
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 16>>(*this);
    std::array<char, 36> text{};
    std::size_t at = 0;
    for (const std::size_t i : order) {
      if (at == 8 || at == 13 || at == 18 || at == 23) text[at++] = '-';
      text[at++] = digits[bytes[i] / 16U];
      text[at++] = digits[bytes[i] % 16U];
    }
    return text;
  }

  friend constexpr std::strong_ordering operator<=>(const guid&, const guid&) = default;

  // Not defaulted, which would call memcmp.
  [[gnu::always_inline]] friend constexpr bool operator==(const guid& a, const guid& b) noexcept {
    using halves = std::array<std::uint64_t, 2>;
    const auto x = std::bit_cast<halves>(a);
    const auto y = std::bit_cast<halves>(b);
    return x[0] == y[0] && x[1] == y[1];
  }
};
static_assert(sizeof(guid) == 16);

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
