#include <fmt/format.h>

#include <evtrace/session.hpp>
#include <set>
#include <thread>

#include "shape.hpp"
#include "span_events.hpp"

namespace spans {
namespace {
using namespace harness;

std::string trace_in(const std::string& header) { return header.substr(3, 32); }

TEST(Traceparent, IsContinuedAndPassedOnFromAnyThread) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  Db::start(Get{}).stop();
  auto request = Db::start_async(Get{}, foreign_header);
  const evtrace::guid only_the_id = request.id();
  std::string passed_on;
  std::thread{[&] {
    const evtrace::activity_scope inside{only_the_id};
    EVTRACE_SPAN(Db, info, "Call");
    passed_on = evtrace::current_traceparent();
  }}.join();
  request.stop();
  session.stop();
  expect_valid("t.etl");

  const std::string call = query_events(
      "t.etl", "Db", R"(select(.event == "CallStart") | .activity[19:] | sub("-"; ""))");
  EXPECT_EQ(passed_on, fmt::format("00-{}-{}-01", foreign_trace, call));
  EXPECT_THAT(read("t.etl"), HasSubstr(foreign_trace));
  EXPECT_THAT(tool_output({"decode", "t.etl", "--format", "text"}),
              HasSubstr(fmt::format("00f0-67aa0ba902b7 trace={}\n", foreign_trace)));
  for (const char* wanted : {foreign_trace, foreign_header, "4BF92F3577B34DA6A3CE929D0E0E4736"}) {
    EXPECT_EQ(
        jq(".event", tool_output({"decode", "t.etl", "--format", "json", "--activity", wanted})),
        "GetStart\nCallStart\nCallStop\nGetStop");
  }
  EXPECT_THAT(tool({"decode", "t.etl", "--activity", "4bf92f"}).err, HasSubstr("W3C trace id"));
}

TEST(Traceparent, ThatIsMalformedStartsANewTrace) {
  const std::string good = foreign_header;
  const auto with = [&](std::size_t at, const std::string& text) {
    return std::string{good}.replace(at, text.size(), text);
  };
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  const evtrace::activity_scope unrelated;
  std::set<std::string> traces{foreign_trace, trace_in(evtrace::current_traceparent())};
  for (const std::string& header :
       {std::string{}, std::string{" "}, good.substr(0, 54), good + "0", good + "-00",
        with(0, "ff"), with(0, "0g"), with(3, "4B"), with(3, std::string(32, '0')),
        with(36, std::string(16, '0')), with(35, "_"), with(53, "0x"), with(0, "01") + "0"}) {
    EXPECT_TRUE(traces.insert(trace_in(Db::start(Get{}, header).traceparent())).second) << header;
  }
  EXPECT_EQ(Db::start(Get{}, nullptr).traceparent().size(), good.size());
  session.stop();
  EXPECT_EQ(query_events("t.etl", "Db", "map(.related_activity | values) | length", true), "0");
}

TEST(Traceparent, OfALaterVersionOrWithSpacesKeepsItsKnownFlags) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  const std::string ids = std::string{foreign_header}.substr(2, 51);
  for (const auto& [header, flags] :
       std::map<std::string, std::string>{{"00" + ids + "00", "00"},
                                          {" 00" + ids + "03\r\n", "03"},
                                          {"cc" + ids + "f1-more", "01"}}) {
    EXPECT_THAT(
        Db::start(Get{}, header).traceparent(),
        testing::MatchesRegex(fmt::format("00-{}-[0-9a-f]{{16}}-{}", foreign_trace, flags)));
  }
}

TEST(Traceparent, OfEvtracesOwnHasTheFlagsOfItsLatestHeader) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  const std::string ids = Db::start(Get{}).traceparent().substr(0, 53);
  for (const char* flags : {"00", "01"})
    EXPECT_EQ(Db::start(Get{}, std::optional{ids + flags}).traceparent().substr(53), flags);
}

TEST(Traceparent, PassesUnchangedThroughAProgramThatIsNotTraced) {
  EXPECT_EQ(Db::start(Get{}).traceparent(), "");
  const auto request = Db::start(Get{}, foreign_header);
  EXPECT_EQ(Db::start(Step{}).traceparent(), foreign_header);
}

TEST(Traceparent, OfAnOpenSpanOutlastsAnyNumberOfOthers) {
  const auto slow = Db::start_async(Get{}, foreign_header);
  for (int i = 1; i < 200'000; ++i) {
    const std::string header = fmt::format("00-{:032x}-00f067aa0ba902b7-01", i);
    ASSERT_EQ(Db::start(Get{}, header).traceparent(), header);
  }
  EXPECT_EQ(slow.traceparent(), foreign_header);
}

TEST(Traceparent, JoinsTwoProcessesInOneTree) {
  tool_output({"record", "-o", "t.etl", "--", "two_processes"});
  EXPECT_EQ(shape_of("t.etl", "Example-Shop"),
            "OrderStart:1 ChargeStart:2<1 charged:2 ChargeStop:2 OrderStop:1");
  const std::string trace =
      query_events("t.etl", "Example-Shop", "map(.trace_id | values) | unique | .[]", true);
  EXPECT_THAT(trace, testing::MatchesRegex("[0-9a-f]{32}"));
  EXPECT_EQ(jq(".pid", tool_output({"decode", "t.etl", "--format", "json", "--activity", trace})),
            query_events("t.etl", "Example-Shop", ".pid"));
}

}  // namespace
}  // namespace spans
