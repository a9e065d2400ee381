// What survives when writers, collectors, readers and disks fail.

#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "harness.hpp"

namespace {
using namespace harness;

TEST(Failures, AStoppedCollectorCostsEventsThatAreCountedAndMarked) {
  for (const std::string blocking : {"0", "50ms"}) {
    tool_output({"start", "s", "-o", "t.etl", "--overwrite", "--blocking-deadline", blocking});
    const pid_t collector = freeze_collector("s");
    EXPECT_EQ(run({"writer", "count", "1000000"}).status, 0);
    kill(collector, SIGCONT);
    tool_output({"flush", "s"});
    run_output({"writer", "id", "1", "count", "10"});
    tool_output({"stop", "s"});
    const numbered_trace trace = read_numbered({"t.etl"});
    EXPECT_EQ(trace.events + trace.lost_in_header, 1'000'010U);
    EXPECT_EQ(trace.lost_in_marks.at("pool_full"), trace.lost_in_header);
    EXPECT_EQ(trace.events_before_first_mark, trace.events - 10);
  }
}

TEST(Failures, AWriterThatScribblesOnItsChunkHarmsNoOtherAndIsAccountedFor) {
  tool_output({"start", "s", "-o", "t.etl"});
  const pid_t collector = freeze_collector("s");
  shell_output("writer count 3000 & single_stepper spoil; wait");
  kill(collector, SIGCONT);
  tool_output({"stop", "s"});
  numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_TRUE(trace.numbers[0].size() == 3000 && trace.is_unbroken(0));
  EXPECT_EQ(trace.numbers[7].back(), 5099U);
  EXPECT_EQ(trace.events + trace.lost_in_marks.at("damaged"), 8100U);
}

TEST(Failures, ACollectorKilledAHundredTimesIsRecoveredWithoutGapOrDuplicate) {
  std::mt19937 random{7};
  for (int round = 0; round < 100; ++round) {
    tool_output({"start", "s", "-o", "t.etl", "--overwrite", "--flush-period", "1ms",
                 "--buffer-size", "8K", "--buffers", "512",
                 std::array{"--compress", "--overwrite", "--pack"}.at(
                     static_cast<std::size_t>(round) % 3)});
    const pid_t collector = collector_of("s");
    child program{{"writer", "pause", "count", "30000"}};
    program.await("paused");
    program.send_line();
    std::this_thread::sleep_for(std::chrono::microseconds{random() % 8000});
    kill(collector, SIGKILL);
    ASSERT_EQ(program.wait().status, 0);
    wait_until([] { return tool_output({"list"}).find(" dead ") != std::string::npos; });
    const numbered_trace as_it_stands = read_numbered({"t.etl"});
    ASSERT_TRUE(as_it_stands.damage.empty() &&
                (as_it_stands.events == 0 || as_it_stands.is_unbroken(0)));
    tool_output({"recover"});
    const numbered_trace recovered = read_numbered({"t.etl"});
    ASSERT_TRUE(recovered.events == 30000 && recovered.is_unbroken(0) && recovered.torn == 0)
        << round;
    if (round % 25 == 0) expect_valid("t.etl");
  }
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre(control_file()));
}

TEST(Failures, ADeadSessionIsDeadWhoeverHasItsPidAndMakesWayForANewOne) {
  tool_output({"start", "s", "-o", "old.etl", "--flush-period", "0"});
  const auto collector = static_cast<std::uint32_t>(collector_of("s"));
  kill_collector("s");
  run_output({"writer", "count", "5"});
  // Gives the dead session the pid of a process that lives.
  const std::string path =
      runtime_folder() + "/" + shell_output("cd $EVTRACE_DIR; printf %s *.pool");
  std::string pool = read(path);
  const auto bytes = [](std::uint32_t number) {
    return std::string(reinterpret_cast<const char*>(&number), 4);
  };
  write(path, pool.replace(pool.find(bytes(collector), pool.find("old.etl")), 4, bytes(1)));
  EXPECT_EQ(jq(".[] | [.state, .pid]", tool_output({"list", "--json"})), R"(["dead",1])");
  EXPECT_THAT(tool({"start", "s", "-o", "new.etl"}).err, HasSubstr("5 more events are now in"));
  tool_output({"stop", "s"});
  EXPECT_EQ(read_numbered({"old.etl"}).events, 5U);
}

TEST(Failures, ThreadsLeaveADeadSessionWhosePoolWasDeletedForTheNext) {
  tool_output({"start", "s", "-o", "old.etl"});
  child program{{"writer", "count", "1", "pause", "count", "5"}};
  program.await("paused");
  kill_collector("s");
  shell_output("rm $EVTRACE_DIR/*.pool");
  tool_output({"start", "s", "-o", "new.etl"});
  program.wait();
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("5 events, 0 lost"));
}

TEST(Failures, AProgramKilledWhileRecordingItselfIsRecovered) {
  EXPECT_EQ(
      run({"writer", "self", "t.etl", "no-timer", "--", "count", "50000", "signal", "9"}).status,
      137);
  EXPECT_LT(read_numbered({"t.etl"}).events, 50000U);
  tool_output({"recover", "t.etl"});
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_TRUE(trace.events == 50000 && trace.is_unbroken(0));
  expect_valid("t.etl");
}

TEST(Failures, DecodingSaysWhenATraceWasNotClosed) {
  const auto warning = [] { return tool({"decode", "t.etl"}).err; };
  for (const std::string way : {"--overwrite", "--compress", "--pack"}) {
    tool_output({"start", "s", "-o", "t.etl", "--overwrite", way});
    EXPECT_THAT(warning(), HasSubstr("has not been closed"));
    shell_output("writer count 5; evtrace flush s");
    EXPECT_THAT(warning(), HasSubstr("has not been closed"));
    tool_output({"stop", "s"});
    EXPECT_EQ(warning(), "");
    expect_valid("t.etl");
    tool_output({"record", "-o", "t.etl", "--overwrite", way, "--", "true"});
    EXPECT_EQ(warning(), "");
  }
}

TEST(Failures, RecoveryLeavesAReplacedFileAloneAndCanWriteAnother) {
  run_output({"writer", "self", "t.etl", "no-timer", "--", "count", "50", "_exit"});
  shell_output("hello other.etl; cp other.etl t.etl");
  EXPECT_THAT(tool({"recover"}).err, HasSubstr("is no longer the file"));
  EXPECT_EQ(read("t.etl"), read("other.etl"));
  tool_output({"recover", "t", "-o", "rest.etl"});
  EXPECT_EQ(read_numbered({"rest.etl"}).events, 50U);
  expect_valid("rest.etl");
}

TEST(Failures, StopEndsDespiteAReaderThatNeverReadsAndAStoppedWriter) {
  child following{
      {"bash", "-c", "mkfifo pipe; exec 3<>pipe; exec evtrace tail --buffer-size 4K >pipe"}};
  following.await("following");
  run_output({"writer", "count", "5000"});
  const child stopped{{"single_stepper", "stop"}};
  stopped.await("stopping");
  EXPECT_THAT(tool({"stop", "tail-" + std::to_string(following.pid())}).err,
              HasSubstr("1 thread was stopped inside a write"));
  EXPECT_THAT(following.wait().err, HasSubstr("events are left unprinted"));
}

TEST(Failures, AFullDiskIsShownAndCountedAndOlderFilesStay) {
  // The second fills during a write, and the third just as a file is rotated.
  for (const std::string way :
       {"1500k ", "1400k --rotate-size=512K", "1024k --rotate-size=512K --keep=2"}) {
    const auto result = shell_with_mounts(
        "rm -rf saved; mkdir -p disk; mount -t tmpfs -o size=" + way.substr(0, 5) +
        " none disk;"
        "evtrace record -o disk/t.etl --blocking " +
        way.substr(6) + " -- writer count 40000; cp -r disk saved");
    if (!result) SKIP_FOR_LACK_OF("namespaces");
    EXPECT_EQ(result->status, 0);
    EXPECT_THAT(result->err, HasSubstr("No space left on device"));
    words files = files_in("saved");
    for (std::string& file : files) expect_valid(file.insert(0, "saved/"));
    const numbered_trace trace = read_numbered(files);
    EXPECT_TRUE(trace.is_unbroken(0));
    EXPECT_EQ(trace.events + trace.lost_in_header, 40000U) << way;
  }
}

TEST(Failures, WhatAFullDiskTookOfACompressedTraceIsNotCountedAsLost) {
  for (const std::string size : {"1500k", "4500k"}) {
    const auto result = shell_with_mounts("mkdir -p disk; mount -t tmpfs -o size=" + size +
                                          " none disk;"
                                          "evtrace record -o disk/t.etl --blocking --compress -- "
                                          "writer count 400000; cp disk/t.etl .");
    if (!result) SKIP_FOR_LACK_OF("namespaces");
    const numbered_trace trace = read_numbered({"t.etl"});
    EXPECT_TRUE(trace.is_unbroken(0) && trace.lost_in_header != 0);
    EXPECT_EQ(trace.events + trace.lost_in_header, 400000U) << size;
    expect_valid("t.etl");
  }
}

TEST(Failures, APoolLargerThanSharedMemoryIsRefusedWithBothSizes) {
  const auto result = shell_with_mounts(
      "mkdir shm; mount -t tmpfs -o size=8M,mode=700 none shm; export EVTRACE_DIR=shm;"
      "writer self own.etl -- count 5; head -c 100M /dev/zero >shm/filler || writer self own.etl "
      "-- count 6; rm shm/filler;"
      "evtrace start s -o t.etl --buffers 1024");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  EXPECT_THAT(result->out, testing::AllOf(HasSubstr("events=5 "), HasSubstr("events=6 ")));
  EXPECT_THAT(result->err,
              testing::ContainsRegex(
                  "need 72[0-9]{3} KiB of shared memory, and only [67][0-9]{3} KiB are free"));
  EXPECT_FALSE(std::filesystem::exists("t.etl"));
}

TEST(Failures, EventsOfAProgramThatCannotMapThePoolAreCounted) {
  tool_output({"start", "s", "-o", "t.etl"});
  shell_output("cd $EVTRACE_DIR; p=$(echo *.pool); mv $p hidden; writer count 7; mv hidden $p");
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("0 events, 7 lost (not_attached 7)"));
}

}  // namespace
