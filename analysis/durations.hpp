#pragma once

#include <bit>

#include "analysis/span_matcher.hpp"

namespace evtrace::inline v1::analysis {

/// How long the spans of one kind took. Rounded to 14 bits, so that memory does not grow with the
/// trace.
struct durations {
  void add(const open_span& span, moment end) {
    const std::int64_t nanoseconds = decode::nanoseconds_between(span.time, end);
    const int dropped =
        std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(nanoseconds))) - 14);
    ++histogram[nanoseconds >> dropped << dropped];
    if (count++ != 0 && nanoseconds <= longest) return;
    longest = nanoseconds;
    longest_span = span;
    longest_end = end;
  }

  [[nodiscard]] std::int64_t percentile(std::uint64_t percent) const {
    std::uint64_t seen = 0;
    for (const auto& [nanoseconds, times] : histogram) {
      seen += times;
      if (seen * 100 >= count * percent) return seen == count && times == 1 ? longest : nanoseconds;
    }
    return longest;
  }

  std::map<std::int64_t, std::uint64_t> histogram;
  std::uint64_t count = 0;
  std::int64_t longest = 0;
  open_span longest_span{};
  moment longest_end{};
};

}  // namespace evtrace::inline v1::analysis
