#include <fcntl.h>

#include <evtrace/decoder.hpp>
#include <evtrace/session.hpp>

#include "harness.hpp"
#include "sdk/shm/pool_layout.hpp"
#include "support/files.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;
namespace detail = evtrace::detail;

struct Timed : evtrace::provider<Timed> {
  static constexpr evtrace::provider_info info{.name = "Timed"};
};

/// As a program for another processor does, which an emulator runs beside the collector.
void give_up_the_cycle_counter() {
  detail::lane& lane = detail::usual_lane();
  lane.quick_set = 0;
  lane.holder = detail::ready_mark(lane);
}

constexpr bool is_aarch64 = detail::own_cycle_counter == detail::cycle_counter_kind::aarch64;

TEST(Clocks, AWriterReadsTheCycleCounterJustWhereTheKernelDoes) {
  const std::string source =
      read("/sys/devices/system/clocksource/clocksource0/current_clocksource");
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Timed>();
  for (int i = 0; i < 2; ++i) EVTRACE_LOG(Timed, info, "tick");
  EXPECT_EQ(detail::usual_lane().quick_set != 0,
            source == (is_aarch64 ? "arch_sys_counter\n" : "tsc\n"));
}

TEST(Clocks, ASessionOnAnotherProcessorsCounterIsLeftForThatToRecover) {
  tool_output({"start", "s", "-o", "t.etl"});
  kill_collector("s");
  const std::string pool = shell_output("printf %s $EVTRACE_DIR/*.pool");
  const auto store = [&](std::size_t offset, std::uint64_t value) {
    evtrace::write_at(evtrace::open_file(pool, O_WRONLY), offset, evtrace::bytes_of(packed(value)),
                      pool);
  };
  store(offsetof(detail::pool_settings, cycle_counter),
        static_cast<std::uint64_t>(is_aarch64 ? detail::cycle_counter_kind::x86_64
                                              : detail::cycle_counter_kind::aarch64));
  EXPECT_THAT(tool({"recover", "s"}).err,
              HasSubstr(is_aarch64 ? "an evtrace for x86-64" : "an evtrace for aarch64"));
  tool_output({"recover", "s", "--discard"});
}

TEST(Clocks, AWriterThatGivesTheBootTimeToASessionOnTheCycleCounterGetsItsOwnTimes) {
  constexpr std::int64_t gap_ns = 2'000'000;
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Timed>();
  std::vector<std::pair<std::int64_t, std::int64_t>> calls;
  const auto now = [] { return static_cast<std::int64_t>(detail::boot_time()); };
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
