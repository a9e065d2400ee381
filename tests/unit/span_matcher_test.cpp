#include "analysis/span_matcher.hpp"

#include <evtrace/event_info.hpp>

#include "harness.hpp"

namespace {
using namespace evtrace::analysis;
using evtrace::guid;
using evtrace::opcode;
using evtrace::decode::event_schema;

class SpanMatcher : public testing::Test {
 protected:
  struct where {
    std::uint32_t thread = 1;
    std::uint32_t activity = 0;
    std::uint16_t task = 1;
    std::uint32_t process = 1;
  };

  /// Events are one tick apart, from tick 1.
  const decoded_event& event_at(const where& place, std::uint8_t code) {
    record_.header = {.thread_id = place.thread, .process_id = place.process};
    record_.header.descriptor.opcode = code;
    record_.header.descriptor.task = place.task;
    record_.header.activity = guid{place.activity};
    ++record_.time.filetime;
    event_.record = &record_;
    event_.schema = &schema;
    return event_;
  }

  std::size_t start(const where& place) {
    return matcher.start(event_at(place, opcode::start)).size();
  }

  /// The tick of the Start that it pairs with, or 0.
  std::int64_t stop(const where& place) {
    const auto span = matcher.stop(event_at(place, opcode::stop));
    return span ? span->time.filetime : 0;
  }

  event_schema schema{.name = "LoadStart"};
  span_matcher matcher;

 private:
  evtrace::decode::learned_record record_;
  decoded_event event_;
};

TEST_F(SpanMatcher, NestedSpansOfOneTaskPairFromTheInside) {
  start({});
  start({});
  EXPECT_EQ(stop({}), 2);
  EXPECT_EQ(stop({}), 1);
  EXPECT_EQ(stop({}), 0);
}

TEST_F(SpanMatcher, WithoutAnActivityASpanStaysOnItsThreadAndTask) {
  start({});
  EXPECT_EQ(stop({.thread = 2}), 0);
  EXPECT_EQ(stop({.process = 2}), 0);
  EXPECT_EQ(stop({.task = 2}), 0);
  EXPECT_EQ(stop({.activity = 7}), 0);
  EXPECT_EQ(stop({}), 1);
}

TEST_F(SpanMatcher, AnActivityCarriesASpanToAnotherThreadOrProcess) {
  start({.activity = 7});
  start({.activity = 8});
  EXPECT_EQ(stop({.thread = 2, .activity = 7}), 1);
  EXPECT_EQ(stop({.activity = 8, .process = 2}), 2);
}

TEST_F(SpanMatcher, WithoutATaskTheNamesPair) {
  start({.task = 0});
  schema.name = "SaveStop";
  EXPECT_EQ(stop({.task = 0}), 0);
  schema.name = "LoadStop";
  EXPECT_EQ(stop({.task = 0}), 1);
}

TEST_F(SpanMatcher, TheUnfinishedComeOldestFirst) {
  start({.task = 3});
  start({.task = 1});
  start({.task = 2});
  stop({.task = 1});
  const std::vector<open_span> open = matcher.take_unfinished();
  ASSERT_EQ(open.size(), 2U);
  EXPECT_TRUE(open[0].time.filetime == 1 && open[1].time.filetime == 3 && open[0].name == "Load");
}

TEST_F(SpanMatcher, StartsThatNeverStopAreHandedBackAndNoneIsLost) {
  schema.name = std::string(1 << 20, 'n');
  std::size_t handed_back = 0;
  for (std::uint32_t activity = 1; activity <= 100; ++activity)
    handed_back += start({.activity = activity});
  EXPECT_GT(handed_back, 0U);
  EXPECT_EQ(stop({.activity = 1}), 0);
  EXPECT_EQ(stop({.activity = 100}), 100);
  EXPECT_EQ(handed_back + matcher.take_unfinished().size(), 99U);
}

}  // namespace
