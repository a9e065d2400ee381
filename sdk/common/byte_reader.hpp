#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace evtrace::inline v1::detail {

using byte_view = std::span<const std::byte>;

inline std::string_view as_text(byte_view bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline byte_view bytes_of(std::string_view text) noexcept { return std::as_bytes(std::span{text}); }

template <class T>
  requires std::is_trivially_copyable_v<T>
byte_view object_bytes(const T& object) noexcept {
  return std::as_bytes(std::span{&object, 1});
}

/// The bounds-checked cursor through which all untrusted bytes are read. A read past the end gives
/// zeros or nothing, and failed() from then on.
class byte_reader {
 public:
  explicit byte_reader(byte_view bytes) noexcept : rest_{bytes} {}

  [[gnu::always_inline]] byte_view bytes(std::size_t size) noexcept {
    if (size > rest_.size()) [[unlikely]] {
      fail();
      return {};
    }
    const byte_view taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  [[gnu::always_inline]] T read() noexcept {
    T value{};
    const byte_view taken = bytes(sizeof(T));
    if (!taken.empty()) std::memcpy(static_cast<void*>(&value), taken.data(), sizeof(T));
    return value;
  }

  /// A u16 size, then that many bytes.
  byte_view counted_bytes() noexcept { return bytes(read<std::uint16_t>()); }
  std::string_view counted_text() noexcept { return as_text(counted_bytes()); }

  /// Units of `width` bytes, up to a zero one, which is consumed too, or else up to the end.
  byte_view terminated(std::size_t width) noexcept {
    std::size_t size = width == 1 ? std::min(as_text(rest_).find('\0'), rest_.size()) : 0;
    while (size + width <= rest_.size() && (rest_[size] | rest_[size + width - 1]) != std::byte{}) {
      size += width;
    }
    const byte_view text = bytes(size);
    if (rest_.size() >= width) bytes(width);
    return text;
  }

  void fail() noexcept {
    failed_ = true;
    rest_ = {};
  }

  [[nodiscard]] bool failed() const noexcept { return failed_; }
  [[nodiscard]] bool at_end() const noexcept { return rest_.empty(); }
  [[nodiscard]] byte_view rest() const noexcept { return rest_; }

 private:
  byte_view rest_;
  bool failed_ = false;
};

}  // namespace evtrace::inline v1::detail
