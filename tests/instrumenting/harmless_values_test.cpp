// No value that compiles harms the program that writes it.

#include <cstdarg>
#include <evtrace/evtrace.hpp>
#include <evtrace/session.hpp>
#include <optional>
#include <stdexcept>
#include <variant>

#include "harness.hpp"

namespace {
using namespace harness;

struct Visit {
  static constexpr evtrace::span_info info{.id = 1};
};

struct Odd : evtrace::provider<Odd, Visit> {
  static constexpr evtrace::provider_info info{.name = "Odd"};
};

[[noreturn]] void refuse_value() { throw std::runtime_error{"no"}; }

struct failing_text {
  operator std::string_view() const { refuse_value(); }
};

struct failing_string : failing_text {
  using value_type = char;
};

struct failing_optional {
  void reset() {}
  static bool has_value() { return true; }
  const int& operator*() const { refuse_value(); }
};

/// Its begin() succeeds so many times.
struct failing_range {
  struct iterator {
    using value_type = int;
    using difference_type = int;
    int at;
    int operator*() const { return 7; }
    void operator++() { ++at; }
    bool operator==(const iterator&) const = default;
  };

  static iterator begin() {
    if (successes-- <= 0) refuse_value();
    return {0};
  }
  static iterator end() { return {2}; }
  static std::size_t size() { refuse_value(); }

  static inline int successes = 0;
};

struct failing_error {
  static int value() { refuse_value(); }
  static const std::error_category& category() { return std::generic_category(); }
};

struct failing_buffer {
  static const int* begin() { return nullptr; }
  static const int* end() { return nullptr; }
  static const int* data() { refuse_value(); }
  static std::size_t size() { return 0; }
};

void log_like_printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  EVTRACE_DETAIL_ALLOW_ANY_FORMAT
  evtrace::vlog<Odd>(evtrace::level::info, format, arguments);
  EVTRACE_DETAIL_USUAL_WARNINGS
  va_end(arguments);
}

class HarmlessValues : public testing::Test {
 protected:
  HarmlessValues() { session.enable<Odd>(); }

  std::string recorded(const std::string& filter) {
    report = session.stop();
    return query_events("t.etl", "Odd", filter);
  }

  evtrace::session session{{.path = "t.etl"}};
  evtrace::session_report report;
};

TEST_F(HarmlessValues, NullptrIsAPointerInEveryForm) {
  const std::variant<std::nullptr_t, int> maybe;
  const std::vector<std::nullptr_t> several(2);
  EVTRACE_FMT(Odd, info, "{} {:p}", nullptr, nullptr);
  EVTRACE_EVENT(Odd, info, "Owner", evtrace::named<"owner">(nullptr), maybe, several);
  evtrace::log_text<Odd>(evtrace::level::info, std::getenv("NOT_SET"));
  log_like_printf(nullptr);
  EXPECT_EQ(recorded(".message // .fields"),
            "0x0 0x0\n"
            R"({"owner":"0x0","maybe":"0x0","severalCount":2,"several":["0x0","0x0"]})"
            "\n\n(null) (this format does not fit its arguments)");
}

TEST_F(HarmlessValues, ATextThatThrowsIsRecordedAsSuch) {
  const failing_text text;
  const failing_string string;
  const failing_optional maybe;
  EVTRACE_FMT(Odd, info, "{} {}", text, string);
  EVTRACE_LOG(Odd, info, "%s", string);
  EVTRACE_EVENT(Odd, info, "Texts", text, maybe);
  Odd::start(Visit{}, text).stop();
  EXPECT_EQ(recorded("select(.event != \"VisitStop\") | .message // .fields"),
            "(exception) (exception)\n(exception)\n"
            R"json({"text":"(exception)","maybe":null})json"
            "\n{}");
}

TEST_F(HarmlessValues, AnyOtherValueThatThrowsCostsOnlyItsEventAndThatIsCounted) {
  const failing_range range;
  const failing_buffer buffer;
  EVTRACE_FMT(Odd, info, "{}", buffer);
  EVTRACE_FMT(Odd, info, "{}", failing_error{});
  // It is measured, and then written. Each try fails one step later, and the last not at all.
  constexpr int tries = 5;
  for (int i = 0; i < tries; ++i) {
    failing_range::successes = i;
    EVTRACE_EVENT(Odd, info, "Range", range);
  }
  const words written = words_of(recorded(".fields.range"));
  EXPECT_THAT(written, testing::Each(testing::AnyOf("[0,0]", "[7,7]")));
  EXPECT_EQ(written.back(), "[7,7]");
  EXPECT_GE(report.lost.refused, 3U);
  EXPECT_EQ(written.size() + report.lost.refused, 2U + tries);
}

}  // namespace
