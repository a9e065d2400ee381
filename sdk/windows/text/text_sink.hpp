#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

namespace evtrace::inline v1::detail {

/// Text in a fixed room. What does not fit is only counted.
class text_sink {
 public:
  explicit text_sink(std::span<char> room) noexcept : room_{room} {}

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool fits() const noexcept { return size_ <= room_.size(); }
  [[nodiscard]] std::string_view view(std::size_t from = 0) const noexcept {
    return fits() ? std::string_view{room_.data() + from, size_ - from} : std::string_view{};
  }

  text_sink& operator<<(std::string_view text) noexcept { return insert(size_, text); }
  text_sink& operator<<(char c) noexcept { return insert(size_, {&c, 1}); }

  text_sink& insert(std::size_t at, std::string_view text, std::size_t times = 1) noexcept {
    const std::size_t before = size_;
    size_ += text.size() * times;
    if (!fits() || size_ == before) return *this;
    std::memmove(room_.data() + at + (size_ - before), room_.data() + at, before - at);
    for (; times > 0; --times) at += text.copy(room_.data() + at, text.size());
    return *this;
  }

  void replace(std::size_t at, char c) noexcept { room_[at] = c; }

  void cut_to(std::size_t size) noexcept {
    if (fits()) size_ = size;
  }

  /// Calls `print(first, last)`, which is like std::to_chars.
  template <class Print>
  void add_printed(Print print) noexcept {
    if (!fits()) return;
    const auto [end, failure] = print(room_.data() + size_, room_.data() + room_.size());
    size_ = static_cast<std::size_t>(end - room_.data()) + (failure != decltype(failure){} ? 1 : 0);
  }

  void make_upper_case(std::size_t from) noexcept {
    for (; fits() && from < size_; ++from) {
      if (room_[from] >= 'a' && room_[from] <= 'z')
        room_[from] = static_cast<char>(room_[from] - 32);
    }
  }

 private:
  std::span<char> room_;
  std::size_t size_ = 0;
};

}  // namespace evtrace::inline v1::detail
