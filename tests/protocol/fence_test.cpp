#include <evtrace/detail/back_end/linux/write.hpp>
#include <thread>

#include "harness.hpp"
#include "session/drain/writer_fence.hpp"

namespace {

// Each side stores, then loads what the other stores. Without a fence on the writer's processor
// both can miss, and then a chunk would be reused under its writer.
TEST(Fence, EitherTheWriterSeesItsLeaseGoneOrTheCollectorSeesItBusy) {
  constexpr std::uint32_t rounds = 20'000;
  struct alignas(64) line {
    std::atomic<std::uint32_t> value;
  };
  std::vector<evtrace::detail::seat> seats(rounds);
  std::vector<line> slow_stores(16);
  std::vector<std::uint8_t> saw_lease(rounds);
  std::vector<std::uint8_t> saw_idle(rounds);
  std::atomic<std::uint32_t> arrivals = 0;
  const auto meet = [&](std::uint32_t round) {
    ++arrivals;
    for (int spins = 0; arrivals < 2 * (round + 1); ++spins) {
      if (spins > 10'000) std::this_thread::yield();
    }
  };
  for (evtrace::detail::seat& seat : seats) seat.lease = 1;

  std::thread writer{[&] {
    for (std::uint32_t round = 0; round < rounds; ++round) {
      meet(round);
      // They miss the cache, and keep the store behind them waiting.
      for (line& other : slow_stores) other.value.store(round, std::memory_order_relaxed);
      seats[round].busy.store(1, std::memory_order_relaxed);
      evtrace::detail::compiler_fence();
      saw_lease[round] = seats[round].lease.load(std::memory_order_relaxed) == 1 ? 1 : 0;
    }
  }};
  for (std::uint32_t round = 0; round < rounds; ++round) {
    for (line& other : slow_stores) other.value = 0;
    meet(round);
    seats[round].lease = 0;
    evtrace::collect::fence_all_threads(true);
    saw_idle[round] = seats[round].busy == 0 ? 1 : 0;
  }
  writer.join();
  int both_missed = 0;
  for (std::uint32_t round = 0; round < rounds; ++round)
    both_missed += saw_lease[round] & saw_idle[round];
  EXPECT_EQ(both_missed, 0);
}

// LeakSanitizer does not work under strace.
TEST(Fence, ACollectorFencesEveryProcessThatCanWriteToIt) {
  const std::string traced = "ASAN_OPTIONS=detect_leaks=0 strace -f -e trace=membarrier ";
  EXPECT_THAT(harness::shell(traced + "writer self own.etl -- count 1").err,
              testing::ContainsRegex("MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0\\) += 0"));
  EXPECT_THAT(
      harness::shell(
          traced +
          "evtrace record -o t.etl --buffers 2 --buffer-size 4K --blocking -- writer threads 8 1")
          .err,
      testing::HasSubstr("membarrier(MEMBARRIER_CMD_GLOBAL"));
}

}  // namespace
