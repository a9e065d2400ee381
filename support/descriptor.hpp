#pragma once

#include <unistd.h>

#include <cerrno>
#include <utility>

namespace evtrace::inline v1 {

/// An open file. Closing it leaves errno alone, for the message about what failed before.
class descriptor {
 public:
  explicit descriptor(int number = -1) noexcept : number_{number} {}
  descriptor(descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
  descriptor& operator=(descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~descriptor() {
    const int earlier = errno;
    if (number_ >= 0) ::close(number_);
    errno = earlier;
  }

  [[nodiscard]] int get() const noexcept { return number_; }
  explicit operator bool() const noexcept { return number_ >= 0; }

 private:
  int number_;
};

}  // namespace evtrace::inline v1
