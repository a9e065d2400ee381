#include "time_text.hpp"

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
  const fmt::format_int fraction{1'000'000'000 + time.filetime % filetime_per_second * 100 +
                                 time.nanoseconds};
  out << calendar_;
  char* const tail = out.extend(11);
  std::memcpy(tail, fraction.data(), 10);
  tail[0] = '.';
  tail[10] = 'Z';
}

}  // namespace evtrace::inline v1::decode
