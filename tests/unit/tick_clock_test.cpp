#include "session/drain/tick_clock.hpp"

#include <deque>

#include "harness.hpp"

namespace {

/// Starts at tick 5,000,000,000 and 1,000 ns.
class TickClock : public testing::Test {
 protected:
  static constexpr std::uint64_t start = 5'000'000'000;

  void next_round(std::uint64_t at_ticks, std::uint64_t at_nanoseconds) {
    ticks = at_ticks;
    nanoseconds = at_nanoseconds;
    clock.advance();
    clock.bound_writers();
  }

  std::uint64_t time_of(std::uint64_t written) {
    return clock.nanoseconds(clock.ticks_of(written));
  }

  std::uint64_t read_nanoseconds() {
    if (delays.empty()) return nanoseconds;
    const std::uint64_t before_the_delay = nanoseconds;
    ticks += 4 * delays.front();
    nanoseconds += delays.front();
    delays.pop_front();
    return before_the_delay;
  }

  std::uint64_t ticks = start;
  std::uint64_t nanoseconds = 1000;
  std::deque<std::uint64_t> delays;  ///< The thread is pre-empted for so long after a reading.
  evtrace::collect::tick_clock clock{
      {[this] { return ticks; }, [this] { return read_nanoseconds(); }}};
};

TEST_F(TickClock, PlacesEachRoundOnItsOwnLine) {
  next_round(start + 4000, 2000);
  EXPECT_EQ(time_of(start + 1000), 1250U);
  next_round(start + 6000, 3000);
  EXPECT_EQ(time_of(start + 5000), 2500U);
}

TEST_F(TickClock, GivesTicksOutsideTheRoundTheNearerReading) {
  next_round(start + 4000, 2000);
  EXPECT_EQ(time_of(start - 1), 1000U);
  EXPECT_EQ(time_of(start + 4100), 2000U);
}

TEST_F(TickClock, DoesNotBelieveATimeFarAheadOfTheScan) {
  next_round(start + 4000, 2000);
  EXPECT_EQ(clock.ticks_of(start + 5000), start + 5000);
  EXPECT_EQ(clock.ticks_of(2 * start), 0U);
}

TEST_F(TickClock, TakesTheBootTimeFromAWriterThatHasNoCounter) {
  next_round(start + 4000, 2000);
  EXPECT_EQ(clock.ticks_of(1500), start + 2000);
}

TEST_F(TickClock, KeepsTheReadingThatWasLeastDisturbed) {
  delays = {1'000'000, 0, 500'000};
  next_round(start + 4000, 2000);
  EXPECT_EQ(clock.latest().ticks, start + 4'004'000);
  EXPECT_EQ(clock.latest().nanoseconds, 1'002'000U);
}

TEST_F(TickClock, NeverRunsBackwardsWhenEitherClockDoes) {
  next_round(start + 4000, 900);
  EXPECT_EQ(time_of(start + 2000), 1000U);
  next_round(50'000'000, 9000);
  EXPECT_THAT(time_of(40'000'000), testing::AllOf(testing::Ge(1000U), testing::Le(9000U)));
  next_round(50'004'000, 10'000);
  EXPECT_EQ(time_of(50'002'000), 9500U);
}

TEST_F(TickClock, KeepsTheTimesOnBothSidesOfASuspension) {
  constexpr std::uint64_t hour = 3'600'000'000'000;
  for (const bool counter_restarts : {false, true}) {
    next_round(ticks + 4'000'000, nanoseconds + 1'000'000);
    const auto [before, asleep] = clock.latest();
    const std::uint64_t after = counter_restarts ? 900'000'000 : before + 2'000'000'000;
    next_round(after, asleep + hour);
    EXPECT_EQ(time_of(before + 40'000), asleep + 10'000);
    EXPECT_EQ(time_of(after - 40'000), asleep + hour - 10'000);
    EXPECT_LT(clock.ticks_of(before + 40'000), clock.ticks_of(after - 40'000));
    EXPECT_LT(clock.ticks_of(after - 40'000), clock.horizon());
    EXPECT_GT(clock.ticks_of(after + 400), clock.horizon());
    for (const std::uint64_t boot_time : {asleep + 10'000, asleep + hour - 10'000})
      EXPECT_EQ(time_of(boot_time), boot_time);
  }
}

TEST_F(TickClock, IsExactOverADayBetweenTwoReadings) {
  constexpr std::uint64_t day = 86'400'000'000'000;
  next_round(start + 4 * day, 1000 + day);
  EXPECT_EQ(time_of(start + 2 * day), 1000 + day / 2);
}

}  // namespace
