#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <evtrace/detail/wire/payload.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "sdk/common/trace_context.hpp"

namespace evtrace::inline v1::decode {

/// Growing text with inline appends: output is where decoding spends its time.
class text_buffer {
 public:
  [[gnu::always_inline]] text_buffer& operator<<(std::string_view text) {
    detail::copy(reinterpret_cast<std::byte*>(extend(text.size())), event_data{text});
    return *this;
  }

  [[gnu::always_inline]] text_buffer& operator<<(char c) {
    *extend(1) = c;
    return *this;
  }

  template <std::integral Number>
  text_buffer& operator<<(Number number) {
    constexpr std::size_t longest = 20;
    char* const start = extend(longest);
    size_ -= static_cast<std::size_t>(start + longest -
                                      std::to_chars(start, start + longest, number + 0).ptr);
    return *this;
  }

  /// Without braces.
  text_buffer& operator<<(const guid& id) {
    const auto digits = hex_of(id);
    char* const to = extend(36);
    // The first three groups are little-endian numbers.
    constexpr std::array<std::size_t, 16> places{6,  4,  2,  0,  11, 9,  16, 14,
                                                 19, 21, 24, 26, 28, 30, 32, 34};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < places.size(); ++i) std::memcpy(to + places[i], &digits[2 * i], 2);
    to[8] = to[13] = to[18] = to[23] = '-';
    return *this;
  }

  text_buffer& operator<<(const detail::trace_id& id) {
    const auto chars = hex_of(id);
    return *this << std::string_view{chars.data(), chars.size()};
  }

  /// 0x, and upper-case digits.
  text_buffer& hex(std::uint64_t number, int least_digits = 1) {
    *this << "0x";
    for (int digit = std::max(least_digits, static_cast<int>(std::bit_width(number) + 3) / 4);
         digit-- > 0;) {
      *this << hex_digits[number >> 4 * digit & 15];
    }
    return *this;
  }

  text_buffer& hex_bytes(byte_view bytes) {
    char* out = extend(2 * bytes.size());
    for (const std::byte byte : bytes) {
      *out++ = hex_digits[std::to_integer<unsigned>(byte) >> 4];
      *out++ = hex_digits[std::to_integer<unsigned>(byte) & 15];
    }
    return *this;
  }

  /// Room for exactly so many more characters.
  [[gnu::always_inline]] char* extend(std::size_t count) {
    if (count > chars_.size() - size_) [[unlikely]]
      grow(count);
    return chars_.data() + std::exchange(size_, size_ + count);
  }

  [[nodiscard]] std::string_view view() const { return {chars_.data(), size_}; }
  [[nodiscard]] std::size_t size() const { return size_; }
  void clear() { size_ = 0; }

 private:
  static constexpr std::string_view hex_digits = "0123456789ABCDEF";

  /// Lower case, and all digits at once, since most events of spans have an id or two.
  template <class Id>
  static std::array<char, 32> hex_of(const Id& id) {
    using bytes [[gnu::vector_size(16)]] = unsigned char;
    static constexpr unsigned char gap = 'a' - '9' - 1;
    const auto digits = [](bytes values) {
      return values + '0' + (std::bit_cast<bytes>(values > 9) & gap);
    };
    const bytes high = digits(std::bit_cast<bytes>(id) >> 4);
    const bytes low = digits(std::bit_cast<bytes>(id) & 15);
    const bytes first =
        __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const bytes second = __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                                 13, 29, 14, 30, 15, 31);
    std::array<char, 32> text{};
    std::memcpy(text.data(), &first, sizeof first);
    std::memcpy(text.data() + sizeof first, &second, sizeof second);
    return text;
  }

  [[gnu::noinline]] void grow(std::size_t count) { chars_.resize(2 * (size_ + count)); }

  std::vector<char> chars_ = std::vector<char>(256);
  std::size_t size_ = 0;
};

}  // namespace evtrace::inline v1::decode
