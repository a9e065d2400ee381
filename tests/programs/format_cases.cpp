// The one table for both renderers of formats: the decoder's, and that of the SDK for Windows. It
// logs each case, and prints the text that the message must have.

#include <cstdio>
#include <evtrace/evtrace.hpp>
#include <limits>
#include <vector>

struct Cases : evtrace::provider<Cases> {
  static constexpr evtrace::provider_info info{.name = "Cases"};
};

#define PRINTF_CASE(text, ...) \
  std::puts(text);             \
  EVTRACE_LOG(Cases, info, __VA_ARGS__)
#define BRACES_CASE(text, ...) \
  std::puts(text);             \
  EVTRACE_FMT(Cases, info, __VA_ARGS__)

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

void log_printf_cases() {
  PRINTF_CASE("-7|   +7|7    |00007|007|", "%d|%+5d|%-5i|%05d|%.3d|%.0d", -7, 7, 7, 7, 7, 0);
  PRINTF_CASE("ff|0XFF|0377|44|4294967295", "%x|%#X|%#o|%hhd|%u", 255U, 255U, 255U, 300,
              0xFFFFFFFFU);
  PRINTF_CASE("-9223372036854775807|   42|3.14", "%lld|%*d|%.*f", -0x7FFFFFFFFFFFFFFFLL, 5, 42, 2,
              3.14159);
  PRINTF_CASE("2.500000|2|2.|2.50e+00|1e-05|INF", "%f|%.0f|%#.0f|%.2e|%g|%G", 2.5, 2.5, 2.5, 2.5,
              1e-5, infinity);
  PRINTF_CASE("text|    text|te      |c|%", "%s|%8s|%-8.2s|%c|%%", "text", "text", "text", 'c');
  PRINTF_CASE("second 255 ff", "%2$s %1$d %1$x", 255, "second");
}

void log_braces_cases() {
  BRACES_CASE("-7|+7|0xff|+0000101|  7|7**", "{}|{:+}|{:#x}|{:+08b}|{:>3}|{:*<3}", -7, 7, 255, 5, 7,
              7);
  BRACES_CASE("0.1|2.50|1e+100|1.250e+00|inf", "{}|{:.2f}|{}|{:.3e}|{}", 0.1, 2.5, 1e100, 1.25,
              infinity);
  BRACES_CASE("text|te| text |\"a\\\"b\"|{}", "{0}|{0:.2}|{0:^6}|{1:?}|{{}}", "text", "a\"b");
  BRACES_CASE("true|1|c|99", "{0}|{0:d}|{1}|{1:d}", true, 'c');
  const std::vector<int> numbers{1, 2};
  BRACES_CASE("[1, 2]|    7", "{0}|{1:>{2}}", numbers, 7, 5);
}

}  // namespace

int main() {
  log_printf_cases();
  log_braces_cases();
}
