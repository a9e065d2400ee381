#include <sys/mman.h>

#include <evtrace/session.hpp>
#include <filesystem>
#include <thread>

#include "base/text.hpp"
#include "every_type.hpp"
#include "harness.hpp"

namespace {
using namespace harness;

inline constexpr evtrace::keyword disk{"Disk", 0x4};

struct Logger : evtrace::provider<Logger> {
  static constexpr evtrace::provider_info info{.name = "Logger", .keywords = disk};
};

class Logging : public testing::Test {
 protected:
  Logging() { session.enable<Logger>(); }

  std::string messages(words options = {}) {
    session.stop();
    options.insert(options.begin(), {"decode", "t.etl", "--format", "json", "-p", "Logger"});
    return jq(".message", tool_output(options));
  }

  evtrace::session session{{.path = "t.etl"}};
};

int factorial(int n) {
  EVTRACE_NAMED_SCOPE(scope, Logger, "n=%d", n);
  if (n == 1) EVTRACE_LOG(Logger, info, "deepest");
  return scope.leave(n == 1 ? 1 : n * factorial(n - 1));
}

void throwing() {
  EVTRACE_SCOPE(Logger);
  throw std::runtime_error{"out"};
}

[[gnu::format(printf, 1, 2)]] void legacy_log(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  evtrace::vlog<Logger>(evtrace::level::warning, format, arguments);
  va_end(arguments);
}

TEST_F(Logging, NamedConversionsAndCppTypesAreShown) {
  const std::array<std::uint8_t, 3> bytes{1, 0xAB, 0};
  EVTRACE_LOG(Logger, info, "%!GUID! %!IPADDR!:%!PORT! %!IPADDR! %!PORT!", evtrace::guid{1},
              evtrace::ipv4{192, 0, 2, 1}, evtrace::port{80}, evtrace::ipv6{},
              std::uint16_t{0x5000});
  errno = EACCES;
  EVTRACE_LOG(Logger, info, "%m, %!bool! %!ERRNO! [%!HEXDUMP!] %!ENUM! %!ENUM! %d", true, ENOENT,
              bytes, Colour::blue, Access::read | Access::write, Sign::minus);
  EVTRACE_LOG(Logger, info, "%s %s %d %lu in %!FUNC!", std::string{"owned"},
              std::string_view{"viewed"}.substr(0, 4), std::int64_t{1} << 40, 7U);
  EXPECT_EQ(messages(),
            "00000001-0000-0000-0000-000000000000 192.0.2.1:80 :: 80\n"
            "Permission denied, true No such file or directory [01 ab 00] blue read|write -1\n"
            "owned view 1099511627776 7 in TestBody");
  expect_valid("t.etl");
}

TEST_F(Logging, APrecisionBoundsWhatIsRead) {
  const char* const last_three = end_of_readable_memory() - 3;
  EVTRACE_LOG(Logger, info, "%.*s %.3s|%.*s|", 3, last_three, last_three, 0, last_three + 3);
  EXPECT_EQ(messages(), "xxx xxx||");
}

TEST_F(Logging, WithoutAPrecisionAnArrayIsNotReadBeyondItsSize) {
  const struct {
    char tag[2];            // NOLINT(modernize-avoid-c-arrays)
    std::uint8_t bytes[3];  // NOLINT(modernize-avoid-c-arrays)
  } header{{'a', 'b'}, {'c', 'd', 'e'}};
  EVTRACE_LOG(Logger, info, "%s %s %.4s %!HEXDUMP!", header.tag, header.bytes, header.tag,
              header.bytes);
  EXPECT_EQ(messages(), "ab cde abcd 63 64 65");
}

TEST_F(Logging, ARunTimeFormatThatDoesNotFitItsArgumentsIsLoggedAsItStands) {
  const words wrong{"%s %s", "%d %s %s", "%d %n",       "%f %s", "%d %ls",
                    "%2$s",  "%1$d %s",  "%!ERRNO! %s", "%d %"};
  const std::string remark = " (this format does not fit its arguments)\n";
  std::string expected;
  for (const std::string& format : wrong) {
    EVTRACE_LOG(Logger, info, format.c_str(), 1, "two");
    expected += format + remark;
  }
  const char* volatile none = nullptr;
  EVTRACE_LOG(Logger, info, none, 1);
  EVTRACE_LOG(Logger, info, std::to_string(expected.empty() ? 0 : 1).append(" %ld").c_str(), -2,
              "unused");
  EXPECT_EQ(messages(), expected + "(null)" + remark + "1 -2");
}

#if defined(__clang__) || __GNUC__ == 12
TEST_F(Logging, AConstPointerIsAConstantFormat) {
  static const char* const format = "%!bool! %s";
  EVTRACE_LOG(Logger, info, format, true, std::string{"owned"});
  EXPECT_EQ(messages(), "true owned");
}
#endif

TEST_F(Logging, ErrnoIsShownByNameWithTheAlternateFlag) {
  errno = EACCES;
  EVTRACE_LOG(Logger, info, "%#m %w8d %w64x", 257, ~0ULL);
  EXPECT_EQ(messages(), "EACCES 1 ffffffffffffffff");
}

TEST_F(Logging, AScopeDoesNotReadABufferThatItReturns) {
  auto* const page =
      static_cast<char*>(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  EVTRACE_NAMED_SCOPE(scope, Logger, "");
  EXPECT_EQ(scope.leave(page), page);
  EXPECT_THAT(messages(), HasSubstr(" = 0x"));
}

TEST_F(Logging, AStatementHasItsThreadsActivity) {
  const evtrace::guid wanted = evtrace::new_activity_id();
  EVTRACE_LOG(Logger, info, "before");
  for (const int round : {1, 2}) {
    const evtrace::activity_scope request{wanted};
    EVTRACE_LOG(Logger, info, "in %d", round);
    std::thread{[] { EVTRACE_LOG(Logger, info, "elsewhere"); }}.join();
    {
      const evtrace::activity_scope inner;
      EVTRACE_LOG(Logger, info, "inner");
    }
    EVTRACE_LOG(Logger, info, "back");
  }
  EVTRACE_LOG(Logger, info, "after");
  EXPECT_EQ(messages({"--activity", evtrace::to_string(wanted)}), "in 1\nback\nin 2\nback");
  expect_valid("t.etl");
}

TEST_F(Logging, LevelsAndKeywordsFilterAtRecordingAndAtDecoding) {
  session.enable<Logger>(evtrace::level::info, disk);
  int evaluations = 0;
  EVTRACE_LOG(Logger, verbose, "too detailed %d", ++evaluations);
  EVTRACE_LOG_KEYWORDS(Logger, error, 0x1, "other keyword %d", ++evaluations);
  EXPECT_EQ(evaluations, 0);
  EVTRACE_LOG_KEYWORDS(Logger, info, disk | 0x1, "on disk %d", ++evaluations);
  EVTRACE_LOG(Logger, error, "bad");
  EXPECT_EQ(messages(), "on disk 1\nbad");
  EXPECT_EQ(messages({"--level", "warning"}), "bad");
  EXPECT_EQ(messages({"--keywords", "disk"}), "on disk 1");
  const xml_event event = decoded("t.etl", "Logger").at(0);
  EXPECT_EQ(event.data.at("FlagsName") + " " + event.data.at("LevelName"),
            "Disk TRACE_LEVEL_INFORMATION");
}

TEST_F(Logging, ScopesNestInTextAndAsSlices) {
  EXPECT_EQ(factorial(2), 2);
  EXPECT_THROW(throwing(), std::runtime_error);
  session.stop();
  EXPECT_EQ(
      shell_output(
          "evtrace decode t.etl --format text -p Logger | sed 's/.* Logger [^ ]* [a-z]*: //'"),
      "-> factorial(n=2)\n  -> factorial(n=1)\n    deepest\n  <- factorial = 1\n<- factorial = "
      "2\n-> throwing\n<- throwing by exception\n");
  EXPECT_EQ(
      jq(R"([.traceEvents[] | select(.ph == "X")] | [map(.name), .[1].ts < .[0].ts, .[1].dur > .[0].dur])",
         tool_output({"decode", "t.etl", "--format", "perfetto"})),
      R"([["factorial","factorial","throwing"],true,true])");
}

TEST_F(Logging, AnExistingWrapperMovesOverWithVlog) {
  legacy_log("%s has %d", "it", 3);
  legacy_log("%3000d", 1);
  legacy_log("%70000d", 1);
  EXPECT_EQ(messages({"--level", "warning"}), "it has 3\n" + std::string(2999, ' ') + "1");
  EXPECT_EQ(session.report().lost.too_large, 1U);
}

TEST(LogFormats, TravelInEachRotatedFileAndSnapshot) {
  tool_output({"start", "ring", "--ring", "1M"});
  tool_output({"start", "files", "-o", "r.etl", "--rotate-size", "16K", "--buffer-size", "4K"});
  tool_output({"start", "none", "-o", "none.etl", "--exclude-event", "@statements"});
  const evtrace::activity_scope activity;
  for (int i = 0; i < 1000; ++i) EVTRACE_LOG(Logger, info, "number %d", i);
  EXPECT_THAT(tool({"stop", "none"}).err, HasSubstr(" 0 events"));
  tool_output({"snapshot", "ring", "-o", "s.etl"});
  shell_output("evtrace stop ring; evtrace stop files");
  EXPECT_EQ(decoded("s.etl", "Logger").back().data.at("Message"), "number 999");
  EXPECT_THAT(decoded("r_000003.etl", "Logger").at(0).data.at("Message"),
              testing::StartsWith("number "));
  EXPECT_THAT(decoded("r_000003.etl", "Logger").at(0).system.at("Correlation.ActivityID"),
              HasSubstr(evtrace::to_string(activity.id())));
}

TEST(LogFormats, ThoseOfAnotherBuildAreNeverApplied) {
  ASSERT_EQ(shell("cp $(which debug_logger) a; cp $(which race) b; evtrace strip a --tmf of_a && "
                  "evtrace strip b --tmf of_b && DEBUG_LOG=t.etl ./a")
                .status,
            0);
  const outcome wrong = tool({"decode", "t.etl", "--tmf", "of_b"});
  EXPECT_THAT(wrong.err, HasSubstr("2 log messages have no format"));
  EXPECT_THAT(wrong.out, testing::ContainsRegex("</DebugData>\n\t<BinaryEventData>[0-9A-F]"));
  EXPECT_THAT(tool_output({"decode", "t.etl", "--tmf", "of_b", "--tmf", "of_a"}),
              HasSubstr("before the breakpoint"));
  EXPECT_THAT(tool({"strip", "a", "--tmf", "of_a"}).err, HasSubstr(" 0 log statements"));
}

TEST(LogFormats, AStrippedBuildInTheSameTraceSessionDoesNotCostAnotherItsText) {
  ASSERT_EQ(shell("cp $(which debug_logger) stripped; evtrace strip stripped --tmf formats").status,
            0);
  for (const std::string order :
       {"./stripped; debug_logger", "./stripped; evtrace flush s; debug_logger",
        "debug_logger; ./stripped"}) {
    tool_output({"start", "s", "-o", "t.etl", "--overwrite"});
    shell_output("export TMPDIR=.; " + order);
    tool_output({"stop", "s"});
    EXPECT_THAT(tool_output({"decode", "t.etl", "--format", "text"}),
                testing::ContainsRegex("debug_logger[^\n]* before the breakpoint"))
        << order;
  }
}

TEST(DebugLog, NeverOverwritesAndIsFlushedAtExit) {
  EXPECT_EQ(
      shell_output("export TMPDIR=.; debug_logger; debug_logger; DEBUG_LOG=my.log debug_logger; "
                   "debug_logger"),
      "./debug.etl\n./debug_1.etl\nmy.log\n./debug_2.etl\n");
  EXPECT_EQ(decoded("debug_1.etl", "Debugged").at(1).data.at("Message"), "at exit");
  const outcome failed = shell("DEBUG_LOG=missing/x.etl debug_logger");
  EXPECT_EQ(failed.status, 0);
  EXPECT_THAT(failed.err, HasSubstr("missing/x.etl: cannot create"));
}

TEST(DebugLog, ADebuggerCanFlushIt) {
  const outcome result = shell(
      "DEBUG_LOG=t.etl gdb -q -nx -batch -ex 'break break_here' -ex run "
      "-ex 'call (void) evtrace_flush()' -ex 'shell cp t.etl after.etl' -ex kill debug_logger");
  ASSERT_TRUE(std::filesystem::exists("after.etl")) << result.out << result.err;
  EXPECT_EQ(decoded("after.etl", "Debugged").size(), 1U) << result.out << result.err;
}

}  // namespace
