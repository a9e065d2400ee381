// Undeclared events, spans and statements of every kind, whose values are the same on every system.

#include <cmath>
#include <map>
#include <optional>
#include <variant>

#include "every_type.hpp"

namespace {

struct Load {
  static constexpr evtrace::span_info info{.id = 1};
  std::string_view path;
  struct result {
    int status;
  };
};
BOOST_DESCRIBE_STRUCT(Load, (), (path))
BOOST_DESCRIBE_STRUCT(Load::result, (), (status))

constexpr evtrace::keywords disk{"Disk", 4};

struct Forms : evtrace::provider<Forms, Load> {
  static constexpr evtrace::provider_info info{.name = "Forms", .keywords = disk};
};

constexpr evtrace::guid id = evtrace::guid::parse("01020304-0506-0708-090a-0b0c0d0e0f10").value();
constexpr std::array digest{std::byte{1}, std::byte{0xAB}};
constexpr evtrace::ipv6 far_away{{0x20, 1, 0x0D, 0xB8, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1}};

template <class... Values>
void write_each(const Values&... values) {
  const auto write_one = [](const auto& value) {
    EVTRACE_EVENT(Forms, warning, "Value", value, evtrace::named<"after">(7));
    EVTRACE_FMT(Forms, info, "[{}] [{:*^30}] {}", value, value, 7);
  };
  (write_one(values), ...);
}

void write_fields() {
  using namespace std::chrono_literals;
  write_each(true, 'c', std::int8_t{-1}, std::uint64_t{UINT64_MAX}, 1.5F, 0.1, 1e100, 1e-7,
             Colour::blue, Colour{9}, Sign::minus, Sign{-5},
             Access::read | Access::top | Access{0x30}, Access{}, id,
             std::chrono::system_clock::time_point{1'700'000'000'123ms}, 25ms,
             reinterpret_cast<const void*>(0xABC), evtrace::hex<std::uint16_t>{0xBEE},
             evtrace::ipv4{{192, 0, 2, 1}}, far_away, evtrace::ipv6{}, evtrace::port{443},
             evtrace::system_time{2026, 1, 0, 2, 3, 4, 5, 6}, std::string{"caf\xC3\xA9"},
             std::u16string_view{u"\U0001D11E wide"}, digest, std::span<const std::byte>{digest},
             std::array{1, 2}, std::vector<double>{}, std::vector{true, false},
             std::vector{Colour::red, Colour::green}, std::vector<std::string>{"a\"b", "c\n"},
             std::vector{digest, digest}, Point{-1, 2.5}, std::vector<Point>{{1, 2}, {3, 4}},
             std::optional<Colour>{}, std::optional<std::string>{"some"},
             std::optional<std::array<int, 2>>{}, std::variant<int, std::string>{"second"},
             std::vector<std::optional<int>>{1, std::nullopt},
             std::map<std::string, Sign>{{"up", Sign::plus}}, std::pair{1, "one"});
  EVTRACE_EVENT(Forms, info, "Nested", evtrace::named<"shape">(Shape{"box", {1, 2}, {}}));
  EVTRACE_EVENT(Forms, info, "Nothing");
  EVTRACE_COUNTER(Forms, "depth", 3);
}

int write_printf() {
  EVTRACE_NAMED_SCOPE(scope, Forms, "n=%d", 3);
  EVTRACE_SCOPE(Forms);
  for (const int n : {0, 5, -300}) {
    EVTRACE_LOG(Forms, info, "%d|%+5d|%-5i|%05d|% .3d|%.0d|%u|%#x|%#06X|%#o|%hhd|%hu|%*d|%-*.*d|",
                n, n, n, n, n, n, n, n, n, n, n, n, -4, n, 6, 4, n);
  }
  for (const double x : {0.0, -1.5, 123456789.125, 1e-5, HUGE_VAL}) {
    EVTRACE_LOG(Forms, info, "%f|%+.0f|%#.0f|%010.2f|%e|%.1E|%g|%#g|%G|%a|%.2A|%Lf|", x, x, x, x, x,
                x, x, x, x, x, x, static_cast<long double>(x));
    EVTRACE_FMT(Forms, info, "{0}|{0:+.0f}|{0:010.2f}|{0:<12.3e}|{0:.3}|{0:G}|", x);
  }
  EVTRACE_LOG_KEYWORDS(Forms, error, disk, "%s|%8s|%-8.2s|%ls|%c|%lc|%%|%p|%p|%llu", "text",
                       "right", "left", L"wid\u00E9", 'c', 0xE9, reinterpret_cast<void*>(0xABC),
                       nullptr, 1ULL << 63);
  EVTRACE_LOG(Forms, info, "%2$s %1$d %1$x", 255, "second");
  errno = ENOENT;
  EVTRACE_LOG(Forms, info, "%m|%!ERRNO!|%!GUID!|%!IPADDR!|%!PORT!|%!bool!|%!HEXDUMP!", EACCES, id,
              far_away, evtrace::port{80}, true, digest);
  // On one line, since compilers differ on which of several it has.
  EVTRACE_LOG(Forms, info, "%!FUNC!:%!LINE!");
  EVTRACE_LOG(Forms, info, "%!ENUM!|%!ENUM!|%!ENUM!|%!ENUM!", Colour::blue, Sign::minus, Sign{-5},
              Access::read | Access{0x30});
  EVTRACE_FMT(Forms, info, "{0:#x}|{0:+08b}|{0:>{1}}|{0:#o}|{2:c}|{3:.2}|{3:?}|{4:d}|{5:P}|{{}}",
              -42, 6, 65, "\xC3\xA9t\xC3\xA9\t", Colour::blue,
              reinterpret_cast<const void*>(0xABC));
  const std::string at_run_time = "%s %5.1f %zu";
  EVTRACE_LOG(Forms, info, at_run_time.c_str(), "late", 2.25, sizeof(int));
  evtrace::log_text<Forms>(evtrace::level::warning, "formatted already");
  return scope.leave(4);
}

void write_spans() {
  auto load = Forms::start(Load{"a.txt"});
  auto apart = Forms::start_async(Load{"b.txt"});
  try {
    EVTRACE_SPAN(Forms, info, "Throwing", evtrace::named<"colour">(Colour::green));
    EVTRACE_LOG(Forms, info, "inside");
    throw std::exception{};
  } catch (const std::exception&) {
    EVTRACE_NAMED_SPAN(handling, Forms, verbose, "Handling");
    handling.stop(-2);
  }
  load.stop({404});
  const evtrace::activity_scope resumed{apart.id()};
  EVTRACE_EVENT(Forms, info, "Resumed");
}

}  // namespace

int main() {
  write_fields();
  write_printf();
  write_spans();
}
