#include "decoder/text/time_text.hpp"

#include <chrono>

namespace evtrace::inline v1::decode {

void time_formatter::append(text_buffer& out, moment time) {
  if (const std::int64_t second = time.filetime / filetime_per_second; second != second_)
      [[unlikely]] {
    using namespace std::chrono;
    second_ = second;
    const sys_seconds since_1970{
        seconds{second - detail::unix_epoch_filetime / filetime_per_second}};
    const year_month_day date{floor<days>(since_1970)};
    const hh_mm_ss clock{since_1970 - floor<days>(since_1970)};
    calendar_ = fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", int{date.year()},
                            unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                            clock.minutes().count(), clock.seconds().count());
  }
  // The leading 1 keeps the zeros, and makes way for the point.
  char* const tail = (out << calendar_).extend(11);
  std::to_chars(tail, tail + 10,
                static_cast<std::uint32_t>(
                    1'000'000'000 + time.filetime % filetime_per_second * 100 + time.nanoseconds));
  tail[0] = '.';
  tail[10] = 'Z';
}

}  // namespace evtrace::inline v1::decode
