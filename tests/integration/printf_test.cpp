// Statements decode to the text that snprintf gives.

#include <evtrace/decoder.hpp>
#include <evtrace/session.hpp>
#include <random>

#include "harness.hpp"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

namespace {

struct Printed : evtrace::provider<Printed> {
  static constexpr evtrace::provider_info info{.name = "Printed"};
};

template <class... Args>
[[gnu::noinline]] std::string printed(const char* format, Args... args) {
  std::array<char, 8192> text{};
  return {text.data(),
          static_cast<std::size_t>(std::snprintf(text.data(), text.size(), format, args...))};
}

#define SAME(...)                          \
  EVTRACE_LOG(Printed, info, __VA_ARGS__); \
  expected.push_back(printed(__VA_ARGS__))

// Each with fixed sizes, and with sizes that are arguments.
#define IN_EVERY_SIZE(ending, value)                                                               \
  SAME("[%" ending "|%-9" ending "|%+.3" ending "|%#012" ending "|% 7.0" ending "]", value, value, \
       value, value, value);                                                                       \
  SAME("%*" ending "|%0*.*" ending "|%-#.*" ending, width, value, width, precision, value,         \
       precision, value)

void log_integers(std::uint64_t bits, int width, int precision,
                  std::vector<std::string>& expected) {
  IN_EVERY_SIZE("d", static_cast<int>(bits));
  IN_EVERY_SIZE("u", static_cast<int>(bits));
  IN_EVERY_SIZE("i", static_cast<unsigned char>(bits));
  IN_EVERY_SIZE("o", static_cast<unsigned>(bits));
  IN_EVERY_SIZE("hhd", static_cast<int>(bits));
  IN_EVERY_SIZE("hx", static_cast<short>(bits));
  IN_EVERY_SIZE("lld", static_cast<long long>(bits));
  IN_EVERY_SIZE("zX", std::size_t{bits});
  IN_EVERY_SIZE("p", reinterpret_cast<void*>(bits));
  IN_EVERY_SIZE("c", static_cast<char>(bits % 95 + ' '));
}

void log_reals_and_texts(double number, const char* text, int width, int precision,
                         std::vector<std::string>& expected) {
  IN_EVERY_SIZE("f", number);
  IN_EVERY_SIZE("E", number);
  IN_EVERY_SIZE("g", static_cast<float>(std::fmod(number, 1e30)));
  IN_EVERY_SIZE("a", number);
  IN_EVERY_SIZE("Lg", number / 3.0L);
  IN_EVERY_SIZE("Lf", number / 3.0L);
  IN_EVERY_SIZE("LE", number * std::numeric_limits<long double>::min());
  IN_EVERY_SIZE("La", number / 3.0L);
  IN_EVERY_SIZE("LA", number * std::numeric_limits<long double>::min());
  IN_EVERY_SIZE("s", text);
  SAME("1%d%%\t\"%s\" // %10d!s! \\n\n", 0, text, 10);
  SAME("%ls %5lc %.2ls", L"wide", std::wint_t{L'w'}, L"cut");
}

TEST(Printf, ThousandsOfFormatsAndValuesDecodeAsSnprintfPrintsThem) {
  constexpr std::array special{0.0,   -0.0,     0.5,       2.5,         1e-320,
                               1e300, HUGE_VAL, -HUGE_VAL, double{NAN}, 999999.5};
  constexpr std::array<const char*, 5> texts{"", "a", "some longer text", "100%s <&>", nullptr};
  std::mt19937_64 random{5};
  std::vector<std::string> expected;
  evtrace::session session{{.path = "t.etl", .blocking = true}};
  session.enable<Printed>();
  for (std::size_t round = 0; round < 300; ++round) {
    const int width = static_cast<int>(random() % 50) - 25;
    const int precision = static_cast<int>(random() % 25) - 4;
    const std::uint64_t bits = round < 2 ? 0 - round : random() >> random() % 64;
    log_integers(bits, width, precision, expected);
    const double number = round % 3 == 0 ? special[round / 3 % special.size()]
                                         : std::ldexp(static_cast<double>(bits), width - 20);
    log_reals_and_texts(number, texts[round % texts.size()], width, precision, expected);
  }
  ASSERT_TRUE(session.stop().ok());
  std::size_t compared = 0;
  for (const evtrace::trace_event& event : evtrace::trace_reader{"t.etl"}) {
    if (event.provider_name() != "Printed") continue;
    ASSERT_EQ(event.message(), expected.at(compared++));
  }
  EXPECT_EQ(compared, 12600U);
  harness::expect_valid("t.etl");
}

}  // namespace

#pragma GCC diagnostic pop
