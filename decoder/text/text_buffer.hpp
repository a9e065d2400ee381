#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <evtrace/detail/wire/payload.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "sdk/common/trace_context.hpp"
#include "support/text.hpp"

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
    const auto chars = id.to_chars();
    return *this << std::string_view{chars.data(), chars.size()};
  }

  text_buffer& operator<<(const detail::trace_id& id) {
    const auto chars = detail::to_hex(id);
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

  [[gnu::noinline]] void grow(std::size_t count) { chars_.resize(2 * (size_ + count)); }

  std::vector<char> chars_ = std::vector<char>(256);
  std::size_t size_ = 0;
};

}  // namespace evtrace::inline v1::decode
