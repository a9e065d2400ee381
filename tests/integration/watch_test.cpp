#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <evtrace/session.hpp>
#include <evtrace/watch.hpp>
#include <thread>

#include "harness.hpp"
#include "test_events.hpp"
#include "watch/breakpoint.hpp"

namespace {
using namespace harness;
using evtrace::watch_mechanism;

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
    if (refusal != 0) SKIP_FOR_LACK_OF("perf_event_open");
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

TEST_F(HardwareWatches, OneInstructionThatReadsTwoPiecesInTurnIsReportedEachTime) {
  const evtrace::watch watch{range(0, 16), {.reads = true}};
#pragma GCC unroll 1
  for (std::size_t i = 0; i < 6; ++i) EXPECT_EQ(std::uint8_t{at(i % 2 * 8)}, 0);
  EXPECT_EQ(watch.hits(), 6U);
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
  EXPECT_THAT(reason(range(0, 1), {.threads = {getppid()}}), HasSubstr("has no thread"));
  mprotect(static_cast<char*>(pages) + 4096, 4096, PROT_READ);
  EXPECT_THAT(reason(range(4000, 200), {.allow_page_protection = true}),
              HasSubstr("needs memory that is writable"));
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

TEST_F(Watches, ACrashHandlerThatRunsOnceStillEndsTheProgram) {
  session.stop();
  const pid_t forked = fork();
  if (forked == 0) {
    static volatile std::sig_atomic_t calls = 0;
    struct sigaction once{};
    once.sa_handler = [](int) {
      if (calls != 0) _exit(1);
      calls = 1;
    };
    once.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGSEGV, &once, nullptr);
    prctl(PR_SET_DUMPABLE, 0);
    const evtrace::watch watch{range(0, 100), {.allow_page_protection = true}};
    mprotect(static_cast<char*>(pages) + 4096, 4096, PROT_NONE);
    at(4096) = 1;
  }
  int status = 0;
  waitpid(forked, &status, 0);
  EXPECT_EQ(WTERMSIG(status), SIGSEGV);
}

TEST(Examples, TheTraceOfTheCorruptionNamesTheGuiltyLine) {
  tool_output({"record", "-o", "t.etl", "--stacks", "--", "corruption"});
  const std::string line = shell_output("grep -n 'The guilty line' " SOURCE_DIR
                                        "/examples/corruption.cpp | cut -d: -f1 | tr -d '\n'");
  EXPECT_THAT(
      decoded("t.etl", "EvTrace-Watch").at(0).rendering.at("Message"),
      testing::ContainsRegex(
          "balance.0: 0x64000000 -> 0xFFFFFFFF by .*sample.* at [^,]*corruption.cpp:" + line));
  expect_valid("t.etl");
}

}  // namespace
