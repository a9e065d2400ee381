#pragma once

#include <evtrace/detail/wire/wire_types.hpp>

#include "decoder/text/text_buffer.hpp"
#include "etl/format/trace_clock.hpp"

namespace evtrace::inline v1::decode {

using etl::moment;
using etl::nanoseconds;
using etl::nanoseconds_between;
using etl::trace_clock;
using etl::unix_nanoseconds;

inline constexpr std::int64_t filetime_per_second = 10'000'000;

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
