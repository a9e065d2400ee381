#include <evtrace/decoder.hpp>
#include <evtrace/session.hpp>

#include "harness.hpp"

namespace {

struct Timed : evtrace::provider<Timed> {
  static constexpr evtrace::provider_info info{.name = "Timed"};
};

/// As a program for another processor does, which an emulator runs beside the collector.
void give_up_the_cycle_counter() {
  evtrace::detail::lane& lane = evtrace::detail::usual_lane();
  lane.quick_set = 0;
  lane.holder = evtrace::detail::ready_mark(lane);
}

TEST(Clocks, AWriterThatGivesTheBootTimeToASessionOnTheCycleCounterGetsItsOwnTimes) {
  constexpr std::int64_t gap_ns = 2'000'000;
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Timed>();
  std::vector<std::pair<std::int64_t, std::int64_t>> calls;
  const auto now = [] { return static_cast<std::int64_t>(evtrace::detail::boot_time()); };
  for (int i = 0; i < 50; ++i) {
    const std::int64_t before = now();
    EVTRACE_LOG(Timed, info, "tick");
    calls.emplace_back(before, now());
    give_up_the_cycle_counter();
    if (i % 20 == 19) session.flush();
    while (now() < calls.back().second + gap_ns) {
    }
  }
  ASSERT_TRUE(session.stop().ok());

  std::vector<std::int64_t> times;
  for (const evtrace::trace_event& event : evtrace::trace_reader{"t.etl"}) {
    if (event.provider_name() == "Timed")
      times.push_back(std::chrono::nanoseconds{event.time().time_since_epoch()}.count());
  }
  ASSERT_EQ(times.size(), calls.size());
  for (std::size_t i = 1; i < times.size(); ++i) {
    EXPECT_GT(times[i] - times[0], calls[i].first - calls[0].second - gap_ns / 4) << i;
    EXPECT_LT(times[i] - times[0], calls[i].second - calls[0].first + gap_ns / 4) << i;
  }
}

}  // namespace
