#pragma once

#include <algorithm>

#include "decoder/text/time_text.hpp"

namespace evtrace::inline v1::analysis {

/// Since the trace's first record, or between two such times.
using nanoseconds = std::int64_t;

struct interval {
  nanoseconds start = 0;
  nanoseconds end = 0;

  [[nodiscard]] nanoseconds length() const { return end - start; }
  [[nodiscard]] nanoseconds overlap(const interval& other) const {
    return std::max<nanoseconds>(0, std::min(end, other.end) - std::max(start, other.start));
  }
};

struct trace_clock {
  /// Some 36 years. Times saturate there, so that a few of them can be added up.
  static constexpr nanoseconds farthest = nanoseconds{1} << 60;

  decode::moment origin;

  [[nodiscard]] nanoseconds of(decode::moment time) const {
    return time < origin ? -std::min(decode::nanoseconds_between(time, origin), farthest)
                         : std::min(decode::nanoseconds_between(origin, time), farthest);
  }

  [[nodiscard]] decode::moment at(nanoseconds time) const {
    const nanoseconds total = time + origin.nanoseconds;
    const nanoseconds rest = (total % 100 + 100) % 100;
    const std::int64_t latest = INT64_MAX - farthest;
    return {std::max<std::int64_t>(0, std::min(origin.filetime, latest) + (total - rest) / 100),
            static_cast<std::uint32_t>(rest)};
  }

  [[nodiscard]] std::int64_t since_1970(nanoseconds time) const {
    return decode::unix_nanoseconds(at(time));
  }
};

}  // namespace evtrace::inline v1::analysis
