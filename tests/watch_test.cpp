#include <sys/mman.h>
#include <sys/wait.h>

#include <evtrace/session.hpp>
#include <evtrace/watch.hpp>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "breakpoint.hpp"
#include "harness.hpp"
#include "test_events.hpp"

namespace {
using namespace harness;
using evtrace::watch_mechanism;
using evtrace::watching::piece;
using evtrace::watching::request;

std::set<std::uintptr_t> bytes_in(std::uintptr_t address, std::size_t size) {
  std::set<std::uintptr_t> bytes;
  for (std::size_t i = 0; i < size; ++i) bytes.insert(address + i);
  return bytes;
}

/// The model: at the least, a slot for each word that is written and for each exact piece that is
/// read.
std::size_t slots_needed(const std::vector<request>& requests) {
  std::set<std::pair<std::uintptr_t, std::size_t>> slots;
  for (const request& next : requests) {
    for (const piece& part : cut(next))
      slots.insert(next.reads ? std::pair{part.address, part.size}
                              : std::pair{part.address / 8, std::size_t{0}});
  }
  return slots.size();
}

TEST(WatchPlanner, CutsAnyRangeIntoTheFewestAlignedPieces) {
  for (std::uintptr_t address = 64; address < 80; ++address) {
    std::vector<std::size_t> fewest{0};
    for (std::size_t size = 1; size < 40; ++size) {
      fewest.push_back(99);
      for (const std::size_t last : {1U, 2U, 4U, 8U}) {
        if (last <= size && (address + size) % last == 0)
          fewest[size] = std::min(fewest[size], fewest[size - last] + 1);
      }
      std::uintptr_t end = address;
      const auto pieces = cut(request{address, size});
      for (const piece& part : pieces)
        ASSERT_TRUE(std::exchange(end, end + part.size) == part.address &&
                    part.address % part.size == 0 && part.size <= 8);
      ASSERT_EQ(end, address + size);
      ASSERT_EQ(pieces.size(), fewest[size]);
    }
  }
}

TEST(WatchPlanner, AgreesWithASimpleModel) {
  std::mt19937 random{3};
  for (int round = 0; round < 3000; ++round) {
    const std::size_t slots = random() % 5;
    std::vector<request> requests(1 + random() % 6);
    for (request& next : requests)
      next = {64 + random() % 40, 1 + random() % 14, static_cast<int>(random() % 3),
              random() % 5 == 0, random() % 4 != 0};
    const auto plan = make_plan(requests, slots);
    ASSERT_LE(plan.pieces.size(), slots);

    std::vector<std::size_t> order(requests.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) {
      return std::tuple{requests[i].may_use_pages, -requests[i].priority, cut(requests[i]).size(),
                        i};
    });
    std::vector<request> served;
    std::set<piece> exact;
    for (const std::size_t i : order) {
      served.push_back(requests[i]);
      ASSERT_EQ(plan.in_hardware[i], slots_needed(served) <= slots) << round;
      if (!plan.in_hardware[i]) {
        served.pop_back();
        continue;
      }
      std::set<std::uintptr_t> covered;
      for (const piece& part : plan.pieces) {
        if (part.reads == requests[i].reads) covered.merge(bytes_in(part.address, part.size));
      }
      ASSERT_TRUE(std::ranges::includes(covered, bytes_in(requests[i].address, requests[i].size)));
      std::ranges::copy(cut(requests[i]), std::inserter(exact, exact.end()));
    }
    // Shared, and no wider than the slots force them to be.
    if (exact.size() <= slots) {
      ASSERT_TRUE(std::ranges::equal(plan.pieces, exact));
    }
  }
}

class Watches : public testing::Test {
 protected:
  Watches() { session.enable_all(); }

  [[nodiscard]] std::span<const std::byte> range(std::size_t offset, std::size_t size) const {
    return {static_cast<std::byte*>(pages) + offset, size};
  }

  template <class T = std::uint8_t>
  [[nodiscard]] volatile T& at(std::size_t offset) const {
    return *reinterpret_cast<volatile T*>(static_cast<char*>(pages) + offset);
  }

  std::string hits() {
    session.stop();
    return jq(
        R"jq(select(.id == 1).fields | if .name then "\(.name)+\(.offset) \(.old_bytes) \(.new_bytes)" else "event" end)jq",
        tool_output({"decode", "t.etl", "--format", "json", "-p", "EvTrace-Watch", "-p", "Tests"}));
  }

  void* pages = mmap(nullptr, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  evtrace::session session{{.path = "t.etl"}};
};

class HardwareWatches : public Watches {
  void SetUp() override {
    const int refusal =
        evtrace::watching::breakpoint{
            {.address = reinterpret_cast<std::uintptr_t>(pages), .size = 1}}
            .refusal();
    if (refusal != 0)
      GTEST_SKIP() << "the kernel denies perf_event_open: "
                   << std::generic_category().message(refusal);
  }
};

TEST_F(HardwareWatches, AnUnalignedRangeIsWatchedOnALaterThreadAndItsNeighboursAreSilent) {
  const evtrace::watch watch{range(3, 13), {.name = "w"}};
  at(2) = 9;
  at(16) = 9;
  at(3) = 1;
  write_numbered(0, 1);
  std::thread{[&] { at(15) = 2; }}.join();
  at<std::uint64_t>(0) = 0x0500'0000'04'09'0000;
  at(3) = 4;
  EXPECT_EQ(watch.mechanism(), watch_mechanism::hardware);
  EXPECT_EQ(hits(),
            "w+0 0x00 0x01\nevent\nw+12 0x00 0x02\nw+0 0x0100000000 0x0400000005\nw+0 0x04 0x04");
  EXPECT_EQ(watch.hits(), 4U);
}

TEST_F(HardwareWatches, SixShareFourSlotsByPriorityAndMoveAsSlotsComeFree) {
  std::array<std::optional<evtrace::watch>, 6> watches;
  for (std::size_t i = 0; i < watches.size(); ++i) {
    watches[i].emplace(range(64 * i, 8), evtrace::watch_options{.name = std::to_string(i),
                                                                .priority = static_cast<int>(i),
                                                                .allow_page_protection = true});
  }
  for (std::size_t i = 0; i < watches.size(); ++i) {
    EXPECT_EQ(watches[i]->mechanism(),
              i < 2 ? watch_mechanism::page_protection : watch_mechanism::hardware);
    at(64 * i) = 1;
  }
  watches[5].reset();
  EXPECT_EQ(watches[1]->mechanism(), watch_mechanism::hardware);
  at(65) = 2;
  EXPECT_EQ(hits(),
            "0+0 0x00 0x01\n1+0 0x00 0x01\n2+0 0x00 0x01\n3+0 0x00 0x01\n4+0 0x00 0x01\n5+0 0x00 "
            "0x01\n1+1 0x00 0x02");
}

TEST_F(HardwareWatches, AWiderPieceReportsOnlyChangesAndADebuggersSlotsAreLeftAlone) {
  using evtrace::watching::breakpoint;
  const auto address = reinterpret_cast<std::uintptr_t>(pages);
  const std::array<breakpoint, 3> debuggers{breakpoint{{{}, false, address + 800, 8}},
                                            breakpoint{{{}, false, address + 808, 8}},
                                            breakpoint{{{}, false, address + 816, 8}}};
  const evtrace::watch wide{range(1, 6), {.name = "w"}};
  at(0) = 1;
  at(7) = 1;
  at(6) = 2;
  EXPECT_THAT([&] { const evtrace::watch more(range(100, 1), {.name = "more"}); },
              testing::ThrowsMessage<evtrace::error>(HasSubstr("debug registers")));
  at(1) = 3;
  EXPECT_EQ(hits(), "w+5 0x00 0x02\nw+0 0x00 0x03");
  EXPECT_EQ(wide.false_hits(), 2U);
}

TEST_F(HardwareWatches, ReadsAreWatchedOnChosenThreads) {
  const evtrace::watch watch{range(8, 4), {.name = "r", .reads = true, .threads = {gettid()}}};
  std::thread{[&] { EXPECT_EQ(std::uint8_t{at(8)}, 0); }}.join();
  EXPECT_EQ(std::uint8_t{at(9)}, 0);
  EXPECT_EQ(hits(), "r+0 0x00000000 0x00000000");
}

TEST_F(Watches, PageProtectionServesALargeRangeAcrossPages) {
  const evtrace::watch watch{range(4003, 113), {.name = "p", .allow_page_protection = true}};
  at(4002) = 9;
  at(4116) = 9;
  at(4003) = 1;
  std::thread{[&] { at(4115) = 2; }}.join();
  EXPECT_EQ(watch.mechanism(), watch_mechanism::page_protection);
  EXPECT_EQ(hits(), "p+0 0x00 0x01\np+112 0x00 0x02");
  EXPECT_EQ(watch.false_hits(), 2U);
}

TEST_F(Watches, CreationFailsWithTheReason) {
  const auto reason = [](std::span<const std::byte> bytes,
                         const evtrace::watch_options& options) -> std::string {
    try {
      const evtrace::watch watch{bytes, options};
      return "served";
    } catch (const evtrace::error& refusal) {
      return refusal.what();
    }
  };
  EXPECT_THAT(reason(range(0, 100), {}), HasSubstr("page protection is not allowed"));
  EXPECT_THAT(reason(range(0, 100), {.reads = true, .allow_page_protection = true}),
              HasSubstr("only the hardware can watch reads"));
  EXPECT_THAT(reason({static_cast<std::byte*>(__builtin_frame_address(0)), 100},
                     {.allow_page_protection = true}),
              HasSubstr("cannot serve a stack"));
}

TEST_F(Watches, OtherHandlersStillGetTheirSignals) {
  // CTest gives each test a process, so these are installed before the watch's.
  static volatile std::sig_atomic_t traps = 0;
  session.stop();
  const auto crash = [&] {
    static_cast<void>(std::signal(SIGTRAP, [](int) { traps = 40; }));
    static_cast<void>(std::signal(SIGSEGV, [](int) { _exit(traps + 2); }));
    const evtrace::watch watch{range(0, 100), {.allow_page_protection = true}};
    at(0) = 1;
    static_cast<void>(std::raise(SIGTRAP));
    mprotect(static_cast<char*>(pages) + 4096, 4096, PROT_NONE);
    if (watch.hits() == 1) at(4096) = 1;
  };
  const pid_t forked = fork();
  if (forked == 0) _exit((crash(), 0));
  int status = 0;
  waitpid(forked, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 42);
}

TEST(Examples, TheTraceOfTheCorruptionNamesTheGuiltyLine) {
  tool_output({"record", "-o", "t.etl", "--stacks", "--", "corruption"});
  const std::string line = shell("grep -n 'The guilty line' " SOURCE_DIR
                                 "/examples/corruption.cpp | cut -d: -f1 | tr -d '\n'")
                               .out;
  EXPECT_THAT(
      decoded("t.etl", "EvTrace-Watch").at(0).rendering.at("Message"),
      testing::ContainsRegex(
          "balance.0: 0x64000000 -> 0xFFFFFFFF by .*sample.* at [^,]*corruption.cpp:" + line));
  expect_valid("t.etl");
}

}  // namespace
