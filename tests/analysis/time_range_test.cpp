#include "harness.hpp"
#include "scripted_trace.hpp"

namespace {
using namespace harness;

/// Its recording begins with the year 2020, four seconds before its first event.
void save_late_trace() {
  scripted_trace trace;
  trace.span(4000, 7000, "Request");
  trace.event(5000, "Early");
  trace.event(6000, "Late");
  trace.save();
}

std::string events_from(const std::string& time) {
  return jq(".event", tool_output({"decode", "t.etl", "--json", "--from", time, "--to", "6.5s"}));
}

TEST(TimeRange, TheSummarySaysWhereItCountsFrom) {
  save_late_trace();
  EXPECT_THAT(tool_output({"summary", "t.etl"}),
              HasSubstr("Began   2020-01-01T00:00:00.000000000Z, from which --from and --to count; "
                        "the first event is at about 4.000 s\n"));
  EXPECT_THAT(tool_output({"summary", "t.etl", "--json"}),
              HasSubstr(R"("start_ns":1577836800000000000,"first_ns":1577836804000000000,)"));
}

TEST(TimeRange, EveryFormOfATimeIsExact) {
  save_late_trace();
  for (const char* time :
       {"5s", "5", "2020-01-01T00:00:05Z", "2020-01-01 00:00:05", "2020-01-01 02:00:05 +0200",
        "2020-01-01T01:00:05+01:00", "2019-12-31T18:30:05.0-0530", "1577836805000000000"})
    EXPECT_EQ(events_from(time), "Early\nLate") << time;
  for (const char* time : {"5.000000001s", "2020-01-01T00:00:05.000000001Z",
                           "2020-01-01T01:00:05.000000001+01:00", "1577836805000000001"})
    EXPECT_EQ(events_from(time), "Late") << time;
  for (const char* time : {"2020-01-01T00:00:05CET", "2020-01-01T00:00:05+1", "2020-01-01",
                           "2020-01-01T00:00:05Z+01:00", "1577836805000", "2020-01-01 00:20",
                           "2020-01-01T00:00:05+99:00"}) {
    const outcome result = tool({"decode", "t.etl", "--from", time});
    EXPECT_EQ(result.status, 2) << time;
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr(time), HasSubstr("nanoseconds since 1970")));
  }
}

TEST(TimeRange, SecondsSince1970GetAWarning) {
  save_late_trace();
  const outcome result = tool({"summary", "t.etl", "--to", "1577836805"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("--to 1577836805 is decades after the recording began"));
}

TEST(TimeRange, ThatEndsBeforeItBeginsHoldsNoSpanAndSaysWhy) {
  save_late_trace();
  const auto reversed = [](words command) {
    command.insert(command.end(), {"t.etl", "--from", "6s", "--to", "5s"});
    outcome result = tool(command);
    EXPECT_THAT(result.err, HasSubstr("--to 5s is before --from 6s")) << command[0];
    return result;
  };
  EXPECT_EQ(reversed({"spans"}).out, "");
  EXPECT_THAT(reversed({"summary"}).out, Not(HasSubstr("Request")));
  EXPECT_EQ(reversed({"sql", "--json", "--query", "SELECT name FROM spans"}).out, "");
  EXPECT_EQ(reversed({"explain", "--slowest", "Request"}).status, 1);
  EXPECT_EQ(reversed({"decode"}).status, 0);
}

TEST(TimeRange, AReportOfNothingSaysSo) {
  save_late_trace();
  EXPECT_THAT(tool({"report", "t.etl", "-o", "r.html", "--from", "10s"}).err,
              HasSubstr("the report has no events"));
}

}  // namespace
