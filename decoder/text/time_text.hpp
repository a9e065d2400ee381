#pragma once

#include <evtrace/detail/wire/wire_types.hpp>

#include "decoder/text/text_buffer.hpp"
#include "etl/format/logfile_header.hpp"

namespace evtrace::inline v1::decode {

using moment = etl::logfile_header::moment;

inline constexpr std::int64_t filetime_per_second = 10'000'000;

/// Since 1970. Saturates beyond the years 1678 to 2262.
inline std::int64_t unix_nanoseconds(moment time) {
  return std::clamp(time.filetime - detail::unix_epoch_filetime, INT64_MIN / 100,
                    INT64_MAX / 100 - 1) *
             100 +
         time.nanoseconds;
}

/// 0 if `to` is the earlier.
inline std::int64_t nanoseconds_between(moment from, moment to) {
  if (to < from) return 0;
  return std::min(to.filetime - from.filetime, INT64_MAX / 100 - 1) * 100 + to.nanoseconds -
         from.nanoseconds;
}

/// Writes YYYY-MM-DDThh:mm:ss.nnnnnnnnnZ, and remembers the calendar's part from call to call.
class time_formatter {
 public:
  void append(text_buffer& out, moment time);

 private:
  std::int64_t second_ = -1;
  std::string calendar_;
};

inline std::string utc_text(moment time) {
  text_buffer text;
  time_formatter{}.append(text, time);
  return std::string{text.view()};
}

}  // namespace evtrace::inline v1::decode
