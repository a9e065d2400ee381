#pragma once

#include <algorithm>

#include "etl/format/logfile_header.hpp"

namespace evtrace::inline v1::etl {

using moment = logfile_header::moment;

/// Since the origin of a trace_clock, or between two such times.
using nanoseconds = std::int64_t;

/// Since 1970. Saturates beyond the years 1678 to 2262.
inline std::int64_t unix_nanoseconds(moment time) {
  return std::clamp(time.filetime - detail::unix_epoch_filetime, INT64_MIN / 100,
                    INT64_MAX / 100 - 1) *
             100 +
         time.nanoseconds;
}

/// 0 if `to` is the earlier.
inline nanoseconds nanoseconds_between(moment from, moment to) {
  if (to < from) return 0;
  return std::min(to.filetime - from.filetime, INT64_MAX / 100 - 1) * 100 + to.nanoseconds -
         from.nanoseconds;
}

/// Makes one number of a time, for all the files that are read together.
struct trace_clock {
  /// Some 36 years. Times saturate there, so that a few of them can be added up.
  static constexpr nanoseconds farthest = nanoseconds{1} << 60;

  moment origin;

  [[nodiscard]] nanoseconds of(moment time) const {
    return time < origin ? -std::min(nanoseconds_between(time, origin), farthest)
                         : std::min(nanoseconds_between(origin, time), farthest);
  }

  [[nodiscard]] moment at(nanoseconds time) const {
    const nanoseconds total = time + origin.nanoseconds;
    const nanoseconds rest = (total % 100 + 100) % 100;
    const std::int64_t latest = INT64_MAX - farthest;
    return {std::max<std::int64_t>(0, std::min(origin.filetime, latest) + (total - rest) / 100),
            static_cast<std::uint32_t>(rest)};
  }

  [[nodiscard]] std::int64_t since_1970(nanoseconds time) const {
    return unix_nanoseconds(at(time));
  }
};

}  // namespace evtrace::inline v1::etl
