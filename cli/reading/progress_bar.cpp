#include "cli/reading/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

namespace evtrace::inline v1::cli {

void progress_bar::show(double fraction) {
  constexpr int width = 40;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + std::chrono::milliseconds{100};
  if (::isatty(STDERR_FILENO) == 0) return;
  shown_ = true;
  const std::string done(static_cast<std::size_t>(fraction * width), '#');
  static_cast<void>(
      std::fputs(fmt::format("\r[{:<{}}] {:3.0f}%", done, width, fraction * 100).c_str(), stderr));
}

void progress_bar::erase() {
  if (std::exchange(shown_, false)) static_cast<void>(std::fputs("\r\x1B[K", stderr));
}

}  // namespace evtrace::inline v1::cli
