// The flight recorder saves itself, and a trace tells how its writers ended.

#include <csignal>
#include <filesystem>
#include <thread>

#include "harness.hpp"
#include "span_events.hpp"

namespace {

using namespace harness;

std::string await_snapshot(std::size_t count = 1) {
  wait_until([&] { return traces_in("saved").size() >= count; });
  return traces_in("saved").back();
}

void start_ring(const std::string& options) {
  tool_output(words_of("start s --ring 1M --blocking --snapshot-dir saved " + options));
}

TEST(Triggers, ACrashSavesTheRingWithTheLastEventAndSaysWhy) {
  start_ring("--snapshot-on crash");
  shell_output("writer id 1 count 1; writer id 2 count 1 keywords");
  child program{words_of("writer count 50000 pause signal 11")};
  program.await("paused");
  tool_output({"flush", "s"});
  program.send_line();
  // Until it is reaped, any kernel tells its signal.
  EXPECT_EQ(await_snapshot(), "saved/s-crash_000001.etl");
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("triggers saved 1 snapshot in"));
  EXPECT_EQ(read_numbered(traces_in("saved")).numbers.at(0).back(), 49'999U);
  EXPECT_THAT(own_records(await_snapshot(), "SnapshotCause"),
              HasSubstr("by the end of writer (process " + std::to_string(program.pid()) +
                        "): signal 11 (SIGSEGV)"));
  expect_valid(await_snapshot());
}

TEST(Triggers, AnEventIsInItsSnapshotWithSomeOfWhatFollowsHoweverFastThatComes) {
  for (const std::string way : {"level:error", "event:Tests/Both* --compress", "event:5 --pack"}) {
    tool_output(words_of("record --ring 512K --blocking --snapshot-dir saved --snapshot-on " + way +
                         " -- writer count 20000 keywords count 100000"));
    const words saved = traces_in("saved");
    ASSERT_EQ(saved.size(), 1U) << way;
    const std::vector<std::uint64_t> numbers = read_numbered(saved).numbers.at(0);
    EXPECT_TRUE(numbers.front() < 19'000 && numbers.back() > 20'100) << way;
    EXPECT_THAT(own_records(saved[0], "SnapshotCause"),
                testing::AllOf(HasSubstr(words_of(way)[0]), HasSubstr("Tests/BothError")));
    std::filesystem::remove(saved[0]);
  }
}

TEST(Triggers, ALogStatementHasItsLevelAndWhatIsLessSevereSavesNothing) {
  tool_output(
      words_of("record --ring 1M --snapshot-dir saved --snapshot-on level:critical crash "
               "event:Other slower:Work:1h -- odd_writer tens"));
  EXPECT_THAT(files_in("saved"), ElementsAre());
  tool_output(words_of(
      "record --ring 1M --snapshot-dir saved --snapshot-on level:warning -- odd_writer tens"));
  EXPECT_THAT(traces_in("saved"), ElementsAre("saved/record-level_000001.etl"));
}

TEST(Triggers, ASpanThatIsTooSlowSavesTheRingBeforeItEnds) {
  start_ring("--snapshot-on slower:Work:300ms");
  run_output({"odd_writer", "quick-work"});
  child program{{"odd_writer", "slow-work"}};
  EXPECT_THAT(own_records(await_snapshot(), "SnapshotCause"),
              testing::ContainsRegex("Odd/Work in process " + std::to_string(program.pid()) +
                                     ", activity .* had not ended after"));
  program.wait();
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("triggers saved 1 snapshot in"));
  tool_output(
      words_of("record --ring 1M --snapshot-dir quick --snapshot-on slower:Odd/W*:0ms -- "
               "odd_writer quick-work"));
  EXPECT_THAT(own_records(traces_in("quick").at(0), "SnapshotCause"),
              HasSubstr("Odd/Work in process"));
}

TEST(Triggers, ASpanThatIsTooSlowIsSeenThoughItEndsBeforeTheCollectorLooks) {
  start_ring("--pack --snapshot-on slower:Get:200ms");
  EXPECT_THAT(tool_output({"query", "s"}), HasSubstr("ring, packed, up to"));
  const pid_t collector = freeze_collector("s");
  for (const int milliseconds : {0, 0, 0, 300, 0}) {
    const auto get = spans::Db::start(spans::Get{std::to_string(milliseconds)});
    std::this_thread::sleep_for(std::chrono::milliseconds{milliseconds});
  }
  kill(collector, SIGCONT);
  EXPECT_THAT(own_records(await_snapshot(), "SnapshotCause"),
              testing::ContainsRegex("Db/Get .* which took [3-9][0-9][0-9]"));
  tool_output({"stop", "s"});
}

enum class lane : std::uint8_t { slow, quick };
BOOST_DESCRIBE_ENUM(lane, slow, quick)

void drive_in(lane which, const std::function<void()>& meanwhile) {
  EVTRACE_SPAN(spans::Db, info, "Drive", which);
  meanwhile();
}

TEST(Triggers, TheStartThatOneKeepsChangesNoOtherOfItsKind) {
  start_ring("--snapshot-on slower:Drive:50ms");
  const pid_t collector = freeze_collector("s");
  drive_in(lane::slow, [] {
    drive_in(lane::quick, [] {});
    std::this_thread::sleep_for(std::chrono::milliseconds{60});
  });
  drive_in(lane::quick, [collector] {
    kill(collector, SIGCONT);
    shell_output(
        "evtrace flush s; writer count 30000; evtrace snapshot s -o t.etl; evtrace stop s");
  });
  EXPECT_EQ(query_events("t.etl", "Db", ".fields.which"), "quick");
}

TEST(Triggers, AStormSavesFewSnapshotsAndNeitherHidesNorDeletesACrash) {
  start_ring("--snapshot-on level:error --snapshot-on crash --keep 2");
  // Each run fills the ring, and so ends the snapshot that its error began.
  shell_output("for i in {1..8}; do writer keywords count 10000; evtrace flush s; done");
  write_and_die("count 1");
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("for coming too often"));
  EXPECT_THAT(files_in("saved"), ElementsAre("s-crash_000001.etl", "s-level_000001.etl",
                                             testing::StartsWith("s-level_")));
}

TEST(Triggers, OneThatComesTooSoonIsPostponedAndNotDropped) {
  start_ring("--snapshot-on event:BothError slower:Wrok:1s");
  shell_output(
      "for i in {1..3}; do writer keywords count 10000; evtrace flush s; done; writer id 7 "
      "keywords count 1");
  EXPECT_THAT(tool_output({"query", "s"}),
              HasSubstr("Triggers    event:BothError slower:Wrok:1s\nSnapshots"));
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("the trigger 'slower:Wrok:1s' matched nothing"));
  EXPECT_TRUE(read_numbered({await_snapshot(4)}).is_unbroken(7));
}

TEST(Triggers, SeeWhatSamplingLeavesOut) {
  tool_output(
      words_of("record --ring 1M --sample 4000000000 --snapshot-dir saved --snapshot-on "
               "level:error -- writer activity keywords"));
  EXPECT_THAT(own_records(traces_in("saved").at(0), "SnapshotCause"), HasSubstr("BothError"));
}

TEST(Triggers, WhatADeadCollectorLeftOfARingWithoutAFileGoesAmongItsCrashes) {
  start_ring("--snapshot-on crash");
  kill_collector("s");
  write_and_die("count 100");
  start_ring("--snapshot-on crash");
  tool_output({"stop", "s"});
  EXPECT_EQ(read_numbered({"saved/s-crash_000001.etl"}).events, 100U);
  EXPECT_EQ(own_records("saved/s-crash_000001.etl", "ProcessEnded", ".fields.Name"), "writer");
}

TEST(Triggers, MistakesAndAFolderThatCannotBeWrittenShowAtTheStart) {
  for (const std::string mistake : {"crash:x", "level:loud", "level", "event:", "slower:Work",
                                    "slower::1s", "slower:Work:soon", "boom"}) {
    const outcome result = tool(words_of("start s --ring 1M --snapshot-on " + mistake));
    EXPECT_EQ(result.status, 2) << mistake;
    EXPECT_THAT(result.err, HasSubstr("--snapshot-on"));
  }
  EXPECT_THAT(tool(words_of("start s -o t.etl --snapshot-on crash")).err,
              HasSubstr("needs --ring"));
  EXPECT_THAT(tool(words_of("start s --ring 1M --snapshot-on crash --snapshot-dir /proc/none")).err,
              HasSubstr("/proc/none: cannot create"));
}

TEST(Ring, HoldsSeveralTimesAsMuchWhenCompressed) {
  for (const std::string way : {"plain.etl", "packed.etl --compress"})
    tool_output(words_of("record --ring 1M --blocking -o " + way + " -- writer count 100000"));
  const numbered_trace packed = read_numbered({"packed.etl"});
  EXPECT_GT(packed.events, 3 * read_numbered({"plain.etl"}).events);
  EXPECT_TRUE(packed.overwritten != 0 && packed.is_unbroken(0, 100'000 - packed.events));
  EXPECT_LT(std::filesystem::file_size("packed.etl"), 1'100'000U);
  expect_valid("packed.etl");
}

std::string ending_of(const std::string& steps) {
  // The exit status is the writer's.
  EXPECT_THAT(tool(words_of("record -o t.etl -- writer count 1 " + steps)).err,
              HasSubstr(" 0 lost"));
  std::string how = own_records("t.etl", "ProcessEnded", ".fields.How");
  std::filesystem::remove("t.etl");
  return how;
}

TEST(Endings, AreRecordedWithTheirSignalUnlessTheyAreNormal) {
  EXPECT_EQ(ending_of("signal 6"), "signal 6 (SIGABRT)");
  EXPECT_EQ(ending_of("signal 15"), "signal 15 (SIGTERM)");
  EXPECT_EQ(ending_of("fail 3"), "_exit(3)");
  EXPECT_EQ(ending_of("plugin " + built("tests/libplugin1.so") + " unload fail 3"), "_exit(3)");
  for (const std::string normal : {"", "_exit", "exec", "threads 2 1"})
    EXPECT_EQ(ending_of(normal), "") << normal;
}

TEST(Endings, OfAProcessThatWasGoneBeforeTheCollectorLookedAreStillRecorded) {
  tool_output(words_of("start s -o t.etl"));
  const pid_t collector = freeze_collector("s");
  shell_output("writer count 1");
  write_and_die("count 1");
  kill(collector, SIGCONT);
  tool_output({"stop", "s"});
  EXPECT_EQ(own_records("t.etl", "ProcessEnded", ".fields.How"),
            "by a signal or _exit; the kernel did not say which");
}

TEST(Endings, OfAProcessThatAnotherHasReapedHaveTheirSignalWhereTheKernelKeepsIt) {
  if (shell("printf '6.15\\n%s\\n' $(uname -r) | sort -VC").status != 0)
    SKIP_FOR_LACK_OF("kept_exit_codes");
  tool_output(words_of("start s -o t.etl"));
  child program{words_of("writer count 1 pause signal 6")};
  program.await("paused");
  tool_output({"flush", "s"});
  const pid_t collector = freeze_collector("s");
  program.wait();
  kill(collector, SIGCONT);
  tool_output({"stop", "s"});
  EXPECT_EQ(own_records("t.etl", "ProcessEnded", ".fields.Signal"), "6");
}

}  // namespace
