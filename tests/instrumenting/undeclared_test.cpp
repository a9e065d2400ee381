#include <evtrace/session.hpp>

#include "shape.hpp"
#include "span_events.hpp"

namespace spans {
namespace {
using namespace harness;

TEST(Undeclared, FieldsAreNamedAfterTheirExpressions) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  const std::string key = "k";
  const struct {
    unsigned bits : 3;
  } flags{5};
  const int level = 2;
  EVTRACE_EVENT(Db, warning, "Plain", key, level, flags.bits, key.size());
  EVTRACE_EVENT(Db, info, "Commas", std::min<int>(1, 2), std::is_same_v<int, int>, "a,\"b", ',',
                1'000);
  EVTRACE_EVENT(Db, info, "Comparisons", level < 3, level > 3);
  EVTRACE_EVENT(Db, info, "Named", evtrace::named<"size">(key.size()),
                evtrace::named<"text">(key + "!"), level, level);
  EVTRACE_EVENT(Db, info, "<Empty & odd/name>");
  session.stop();
  expect_valid("t.etl");
  EXPECT_EQ(query_events("t.etl", "Db", "[.event, .level, .fields]"),
            R"json(["Plain",3,{"key":"k","level":2,"flags.bits":5,"key.size()":1}]
["Commas",4,{"std::min<int>(1, 2)":1,"std::is_same_v<int, int>":true,"\"a,\\\"b\"":"a,\"b","','":",","1'000":1000}]
["Comparisons",4,{"level < 3":true,"level > 3":false}]
["Named",4,{"size":1,"text":"k!","level":2,"level_2":2}]
["<Empty & odd/name>",4,{}])json");
  EXPECT_EQ(decoded("t.etl", "Db").at(1).data.at("std::min<int>(1, 2)"), "1");
}

TEST(Undeclared, ASpanWithAVariableMayHaveAResult) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  const std::atomic<int> rows = 3;
  for (const bool with_result : {true, false}) {
    EVTRACE_NAMED_SPAN(read, Db, info, "Read", rows);
    EXPECT_EQ(read.id(), evtrace::current_activity());
    if (with_result) read.stop(-5);
  }
  session.stop();
  EXPECT_THAT(
      tool_output({"decode", "t.etl", "--format", "text", "--event", "Read"}),
      testing::ContainsRegex(
          "ReadStart rows=3 .*ReadStop result=-5 ended=normally .*ReadStop ended=normally"));
}

TEST(Undeclared, EventsNeedNothingBesideThem) {
  tool_output({"record", "-o", "t.etl", "--", "one_line"});
  EXPECT_EQ(jq("[.channel, .fields]", tool_output({"decode", "t.etl", "--ignore-embedded",
                                                   "--format", "json", "--event", "Miss"})),
            R"([11,{"key":"question","rows":1}])");
  EXPECT_EQ(shape_of("t.etl"),
            "GetStart:1 rows:1 answer is 0x2a:1 GetStop:1 GetStart:2 rows:2 Miss:2 GetStop:2");
  EXPECT_THAT(tool_output({"summary", "t.etl"}), testing::ContainsRegex("2 [^\n]* Db/Get\n"));
}

TEST(Undeclared, ArgumentsAreEvaluatedOnceAndOnlyWhileEnabled) {
  int calls = 0;
  const auto write_all = [&] {
    EVTRACE_SPAN(Db, verbose, "Span", ++calls);
    EVTRACE_EVENT(Db, verbose, "Event", ++calls);
    EVTRACE_COUNTER(Db, "counter", ++calls);
    EVTRACE_FMT(Db, verbose, "{}", ++calls);
    return std::exchange(calls, 0);
  };
  EXPECT_EQ(write_all(), 0);
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>(evtrace::level::info);
  EXPECT_EQ(write_all(), 1);
  session.enable<Db>();
  EXPECT_EQ(write_all(), 4);
}

TEST(Undeclared, AreListedAndChosenByName) {
  const std::string program = built("examples/one_line");
  EXPECT_THAT(tool_output({"providers", program}),
              testing::ContainsRegex(
                  "span +Information +Get\n +event +Warning +Miss\n +counter +Information +rows"));
  const outcome chosen = tool({"record", "-o", "a.etl", "--event", "Miss,rows", "--", "one_line"});
  EXPECT_EQ(shape_of("a.etl"), "rows:0 rows:0 Miss:0");
  const outcome left =
      tool({"record", "-o", "b.etl", "--exclude-event", "Miss,rows,@statements", "--", "one_line"});
  EXPECT_EQ(shape_of("b.etl"), "GetStart:1 GetStop:1 GetStart:2 GetStop:2");
  EXPECT_THAT(chosen.err + left.err, Not(HasSubstr("matched nothing")));
}

TEST(Undeclared, AnEventWithNoRoomForItsDescriptionIsCounted) {
  evtrace::session session{{.path = "t.etl", .buffer_size = 4096}};
  session.enable<Db>();
  for (std::size_t size = 3700; size < 4000; ++size) {
    const std::string text(size, 'x');
    EVTRACE_EVENT(Db, info, "Large", text);
    EVTRACE_SPAN(Db, info, "Large", text);
  }
  const evtrace::session_report report = session.stop();
  EXPECT_GT(report.lost.too_large, 0U);
  EXPECT_EQ(report.events + report.lost.too_large, 900U);
  expect_valid("t.etl");
}

}  // namespace
}  // namespace spans
