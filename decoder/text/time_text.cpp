#include "decoder/text/time_text.hpp"

#include <chrono>

namespace evtrace::inline v1::decode {
namespace {

constexpr auto three_digits = [] {
  std::array<std::array<char, 3>, 1000> all{};
  const auto digit = [](std::size_t number) { return static_cast<char>('0' + number % 10); };
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = {digit(i / 100), digit(i / 10), digit(i)};
  return all;
}();

}  // namespace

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
  char* const tail = (out << calendar_).extend(11);
  const auto fraction =
      static_cast<std::uint32_t>(time.filetime % filetime_per_second * 100 + time.nanoseconds);
  std::memcpy(tail + 1, three_digits[fraction / 1'000'000].data(), 3);
  std::memcpy(tail + 4, three_digits[fraction / 1000 % 1000].data(), 3);
  std::memcpy(tail + 7, three_digits[fraction % 1000].data(), 3);
  tail[0] = '.';
  tail[10] = 'Z';
}

}  // namespace evtrace::inline v1::decode
