#include <evtrace/session.hpp>
#include <thread>

#include "base/text.hpp"
#include "every_feature.hpp"
#include "harness.hpp"
#include "test_events.hpp"

namespace {
using namespace harness;

struct Forty {
  static constexpr evtrace::event_info info{.id = 1, .message = "{39}"};
  int a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9;
  int c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9;
};
BOOST_DESCRIBE_STRUCT(Forty, (),
                      (a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8,
                       b9, c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2, d3, d4, d5, d6, d7,
                       d8, d9))

struct Wide : evtrace::provider<Wide, Forty> {
  static constexpr evtrace::provider_info info{.name = "Wide"};
};

static_assert(std::is_constructible_v<evtrace::event_data, const int&>);
static_assert(std::is_constructible_v<evtrace::event_data, std::span<const int>>);
static_assert(std::is_constructible_v<evtrace::event_data, std::string_view>);
static_assert(std::is_constructible_v<evtrace::event_data, std::string&>);
static_assert(!std::is_constructible_v<evtrace::event_data, int>);
static_assert(!std::is_constructible_v<evtrace::event_data, std::string>);
static_assert(!std::is_constructible_v<evtrace::event_data, const char*&>);
static_assert(!std::is_constructible_v<evtrace::event_data, const int*, std::size_t>);
static_assert(noexcept(Tests::write(FirstInfo{})));

class Writing : public testing::Test {
 protected:
  Writing() { session.enable_all(); }

  std::vector<xml_event> events_of(const std::string& provider = "Tests") {
    report = session.stop();
    expect_valid("t.etl");
    return decoded("t.etl", provider);
  }

  evtrace::session session{{.path = "t.etl"}};
  evtrace::session_report report;
};

std::string braced(const evtrace::guid& id) { return "{" + evtrace::to_string(id) + "}"; }

TEST_F(Writing, AViewThatEndsAtAnUnmappedPageIsNotReadPast) {
  const char* const end = end_of_readable_memory();
  for (std::size_t size = 0; size < 70; ++size) Tests::write(Between{1, {end - size, size}, 2});
  const auto events = events_of();
  ASSERT_EQ(events.size(), 70U);
  for (std::size_t size = 0; size < 70; ++size)
    EXPECT_EQ(events[size].data.at("text"), std::string(size, 'x'));
}

TEST_F(Writing, AZeroInsideAStringKeepsBothIntsAndAnyByteLeavesTheXmlWellFormed) {
  Tests::write(Between{1, {"a\0b", 3}, 2});
  Tests::write(Between{3, {}, 4});
  Tests::write(Between{5, "\xC3<\xED\xA0\x80\xEF\xBF\xBF\x1B", 6});
  std::string all_bytes;
  for (int byte = 0; byte < 256; ++byte) all_bytes += static_cast<char>(byte);
  Tests::write(Between{7, all_bytes, 8});
  const auto events = events_of();
  using fields = std::map<std::string, std::string>;
  EXPECT_EQ(events.at(0).data, (fields{{"before", "1"}, {"text", "a␀b"}, {"after", "2"}}));
  EXPECT_EQ(events.at(1).data, (fields{{"before", "3"}, {"text", ""}, {"after", "4"}}));
  EXPECT_EQ(events.at(2).data.at("text"), "�<����␛");
  EXPECT_EQ(events.at(3).data.at("after"), "8");
}

TEST_F(Writing, APayloadIsWrittenWholeUpToTheLimitAndCountedBeyondIt) {
  constexpr std::size_t longest_text = 65360 - 10;
  const std::string text(1 << 20, 'x');
  for (const std::size_t size :
       {longest_text - 1, longest_text, longest_text + 1, std::size_t{65536 + 5}, text.size()}) {
    Tests::write(Between{1, std::string_view{text}.substr(0, size), 2});
  }
  const evtrace::activity_scope activity;
  Tests::write(Between{1, std::string_view{text}.substr(0, longest_text), 2}, activity.id());
  const auto events = events_of();
  ASSERT_EQ(events.size(), 3U);
  EXPECT_EQ(events[0].data.at("text").size(), longest_text - 1);
  EXPECT_EQ(events[1].data.at("text").size(), longest_text);
  EXPECT_EQ(events[2].data.at("after"), "2");
  EXPECT_EQ(report.lost.too_large, 3U);
  EXPECT_EQ(read_numbered({"t.etl"}).lost_in_marks.at("too_large"), 3U);
}

TEST_F(Writing, AnEventMayHaveFortyFields) {
  Forty event{};
  event.a0 = 1;
  event.d9 = 40;
  Wide::write(event);
  const xml_event found = events_of("Wide").at(0);
  EXPECT_EQ(found.data.size(), 40U);
  EXPECT_EQ(found.data.at("a0"), "1");
  EXPECT_EQ(found.rendering.at("Message"), "40");
}

TEST_F(Writing, DescriptorsMakeTheSamePayloadAsTheTypedWrite) {
  const std::int32_t before = 7;
  const std::uint16_t size = 2;
  using data = evtrace::event_data;
  Tests::write_data<Between>(
      std::array{data{before}, data{size}, data{std::string_view{"hi"}}, data{before}});
  Tests::write(Between{7, "hi", 7});
  const auto events = events_of();
  EXPECT_EQ(events.at(0).data, events.at(1).data);
}

TEST_F(Writing, TheMacroEvaluatesItsEventOnlyWhileItIsEnabled) {
  int evaluations = 0;
  EVTRACE_WRITE(Tests, Between{++evaluations, "on", 2});
  EXPECT_TRUE(Tests::enabled<Between>());
  EXPECT_EQ(events_of().size(), 1U);
  EVTRACE_WRITE(Tests, Between{++evaluations, "off", 2});
  EXPECT_FALSE(Tests::enabled<Between>());
  EXPECT_EQ(evaluations, 1);
}

TEST_F(Writing, EveryPartOfADeclarationReachesTheXml) {
  features::Features::write(features::Retry{5});
  features::Features::write(features::OldRetry{});
  const auto events = events_of("Demo-Features");
  using testing::Pair;
  EXPECT_THAT(events.at(0).system,
              testing::IsSupersetOf({Pair("EventID", "1"), Pair("Version", "3"), Pair("Level", "3"),
                                     Pair("Task", "7"), Pair("Opcode", "11"),
                                     Pair("Keywords", "0x4000000000000041"),
                                     Pair("Channel", "Demo-Features/Operational")}));
  EXPECT_THAT(events.at(0).rendering,
              ElementsAre(Pair("Channel", "Demo-Features/Operational"),
                          Pair("Keywords", "Network;Keyword0x40;"), Pair("Level", "Warning"),
                          Pair("Message", "{5}! 100%\t57 5! <&\">"), Pair("Opcode", "Again"),
                          Pair("Task", "Connect")));
  EXPECT_THAT(
      events.at(1).rendering,
      ElementsAre(Pair("Level", "Level20"), Pair("Opcode", "Opcode12"), Pair("Task", "Task9")));
}

TEST_F(Writing, AStartAndItsStopShareATask) {
  features::Features::write(features::ReadStart{});
  features::Features::write(features::ReadStop{});
  const auto events = events_of("Demo-Features");
  EXPECT_EQ(events.at(0).rendering.at("Opcode") + events.at(1).rendering.at("Opcode"), "StartStop");
  EXPECT_EQ(events.at(1).rendering.at("Task"), "Read");
  EXPECT_EQ(events.at(0).system.at("Task"), "65525");
  EXPECT_EQ(events.at(1).system.at("Task"), "65525");
}

TEST_F(Writing, AnActivityMovesToAnotherThreadAndTheFirstGetsItsOwnBack) {
  evtrace::guid outer_id;
  evtrace::guid moved_id;
  {
    const evtrace::activity_scope outer;
    outer_id = outer.id();
    {
      const evtrace::activity_scope moved;
      moved_id = moved.id();
      Tests::write(FirstInfo{}, moved.parent());
    }
    std::thread{[&] {
      const evtrace::activity_scope resumed{moved_id};
      Tests::write(FirstInfo{});
    }}.join();
    Tests::write(FirstInfo{});
  }
  Tests::write(FirstInfo{});
  words ids;
  const auto events = events_of();
  for (const xml_event& event : events) ids.push_back(event.system.at("Correlation.ActivityID"));
  EXPECT_NE(outer_id, moved_id);
  EXPECT_THAT(ids, ElementsAre(braced(moved_id), braced(moved_id), braced(outer_id), braced({})));
  EXPECT_EQ(events.at(0).system.at("Correlation.RelatedActivityID"), braced(outer_id));
  EXPECT_FALSE(events.at(2).system.contains("Correlation.RelatedActivityID"));
}

TEST(Examples, HelloDecodesToTheFirstFiveCharacters) {
  ASSERT_EQ(run({"hello", "t.etl"}).status, 0);
  EXPECT_THAT(tool_output({"decode", "t.etl"}), HasSubstr(R"(		<Channel />
		<Computer />
	</System>
	<EventData>
		<Data Name="n1">1</Data>
		<Data Name="n2">2</Data>
		<Data Name="s1">three</Data>
	</EventData>
	<RenderingInfo Culture="en-US">
		<Level>Information</Level>
		<Opcode>Info</Opcode>
		<Task>Hello</Task>
		<Message>Hello 1 2 three</Message>
	</RenderingInfo>
</Event>
</Events>
)"));
  expect_valid("t.etl");
}

TEST(Examples, EachOfTheServersRequestsIsAnActivityAcrossTwoThreads) {
  ASSERT_EQ(run({"server", "20", "t.etl"}).status, 0);
  std::map<std::string, std::set<std::string>> threads;
  for (const xml_event& event : decoded("t.etl", "Example-Server")) {
    if (event.rendering.at("Task") == "Request")
      threads[event.system.at("Correlation.ActivityID")].insert(
          event.system.at("Execution.ThreadID"));
  }
  EXPECT_EQ(threads.size(), 20U);
  EXPECT_THAT(threads, testing::Each(testing::Pair(testing::_, testing::SizeIs(2))));
}

}  // namespace
