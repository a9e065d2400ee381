#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

// Text that needs no allocation.
namespace evtrace::inline v1::detail {

/// Builds a terminated string without allocating, as a signal handler must.
template <std::size_t Capacity>
class fixed_text {
 public:
  fixed_text& append(std::string_view text) noexcept {
    overflowed_ = overflowed_ || text.size() > Capacity - size_;
    size_ += text.copy(chars_.data() + size_, Capacity - size_);
    return *this;
  }

  /// Not std::to_chars: its tables are unique symbols, and those keep a library from being
  /// unloaded.
  fixed_text& append(std::uint64_t number, unsigned base = 10) noexcept {
    if (number >= base) append(number / base, base);
    return append(std::string_view{"0123456789abcdef"}.substr(number % base, 1));
  }

  [[nodiscard]] const char* c_str() const noexcept { return chars_.data(); }
  [[nodiscard]] std::string_view view() const noexcept { return {chars_.data(), size_}; }
  [[nodiscard]] bool overflowed() const noexcept { return overflowed_; }

 private:
  std::array<char, Capacity + 1> chars_{};
  std::size_t size_ = 0;
  bool overflowed_ = false;
};

/// The text of a zero-padded array, which need not hold a zero.
template <std::size_t Size>
std::string_view padded_text(const std::array<char, Size>& text) noexcept {
  return {text.data(), ::strnlen(text.data(), Size)};
}

/// Stores as much of the text as fits.
template <std::size_t Size>
void set_padded_text(std::array<char, Size>& to, std::string_view text) noexcept {
  to = {};
  text.copy(to.data(), Size);
}

/// Takes the first item off a list that is separated by commas.
inline std::string_view take_item(std::string_view& list) noexcept {
  const std::string_view item = list.substr(0, list.find(','));
  list.remove_prefix(item.size() < list.size() ? item.size() + 1 : item.size());
  return item;
}

}  // namespace evtrace::inline v1::detail
