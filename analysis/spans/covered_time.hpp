#pragma once

#include "analysis/vocabulary.hpp"

namespace evtrace::inline v1::analysis {

/// For how long at least one of a span's children ran. It is told of them in the order of time.
class covered_time {
 public:
  void child_begins(nanoseconds now) {
    if (running_++ == 0) since_ = now;
  }

  void child_ends(nanoseconds now) {
    if (--running_ == 0) add_until(now);
  }

  void parent_ends(nanoseconds now) {
    if (running_ != 0) add_until(now);
    is_over_ = true;
  }

  [[nodiscard]] nanoseconds total() const { return total_; }

 private:
  void add_until(nanoseconds now) {
    if (!is_over_) total_ += std::max<nanoseconds>(0, now - since_);
  }

  std::size_t running_ = 0;
  nanoseconds since_ = 0;
  nanoseconds total_ = 0;
  bool is_over_ = false;
};

}  // namespace evtrace::inline v1::analysis
