#pragma once

#include <chrono>

namespace evtrace::inline v1::cli {

/// On standard error, if that is a terminal, once the work has lasted half a second.
class progress_bar {
 public:
  progress_bar() = default;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() { erase(); }

  void show(double fraction);
  void erase();

 private:
  std::chrono::steady_clock::time_point next_ =
      std::chrono::steady_clock::now() + std::chrono::milliseconds{500};
  bool shown_ = false;
};

}  // namespace evtrace::inline v1::cli
