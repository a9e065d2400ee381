#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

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

  fixed_text& append(std::uint64_t number, int base = 10) noexcept {
    std::array<char, 20> digits{};
    return append({digits.data(), std::to_chars(digits.begin(), digits.end(), number, base).ptr});
  }

  [[nodiscard]] const char* c_str() const noexcept { return chars_.data(); }
  [[nodiscard]] std::string_view view() const noexcept { return {chars_.data(), size_}; }
  [[nodiscard]] bool overflowed() const noexcept { return overflowed_; }

 private:
  std::array<char, Capacity + 1> chars_{};
  std::size_t size_ = 0;
  bool overflowed_ = false;
};

}  // namespace evtrace::inline v1::detail
