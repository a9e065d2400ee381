// Programs whose processes and threads come and go in awkward ways.

#include <unistd.h>

#include <csignal>
#include <set>

#include "harness.hpp"

namespace {

using namespace harness;

TEST(FirstWrite, ThatFindsNoDescriptorIsTriedAgainAndWhatWasWantedIsCounted) {
  const outcome result =
      tool(words_of("record -o t.etl --level info -- odd_writer no-descriptors"));
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_TRUE(trace.events == 10 && trace.is_unbroken(1));
  EXPECT_EQ(trace.lost_in_marks.at("not_attached"), 3 + std::stoull(result.out));
  EXPECT_THAT(tool(words_of("record -o u.etl -- odd_writer no-descriptors-until-exit")).err,
              HasSubstr("0 events, 4 lost (not_attached 4)"));
}

TEST(FirstWrite, ThatFindsTheFolderUnusableIsTriedAgain) {
  tool_output(words_of("start s -o t.etl"));
  shell_output("chmod 755 $EVTRACE_DIR");
  child program{{"odd_writer", "late-folder"}};
  program.await("paused");
  shell_output("chmod 700 $EVTRACE_DIR");
  const std::uint64_t more_attempts = std::stoull(program.wait().out.substr(7));
  EXPECT_THAT(tool({"stop", "s"}).err,
              HasSubstr("10 events, " + std::to_string(3 + more_attempts) + " lost"));
}

TEST(FirstWrite, ThatFailedIsCountedByNeitherAChildNorALaterSession) {
  EXPECT_THAT(tool(words_of("record -o t.etl -- odd_writer no-descriptors-and-fork")).err,
              HasSubstr("0 events, 1010 lost"));
  shell_output("chmod 755 $EVTRACE_DIR");
  child program{{"odd_writer", "late-folder"}};
  program.await("paused");
  shell_output("chmod 700 $EVTRACE_DIR; sleep 0.06; evtrace start s -o u.etl");
  program.wait();
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("10 events, 0 lost"));
}

TEST(FirstWrite, FromAChildOfVforkLeavesTheParentItsOwnId) {
  for (const std::string way : {"vfork", "vfork-in-child"}) {
    const std::string parent =
        tool_output(words_of("record -o t.etl --overwrite -- odd_writer " + way));
    const numbered_trace trace = read_numbered({"t.etl"});
    EXPECT_EQ(trace.events, 4U);
    EXPECT_EQ(trace.process_of.at(0), std::stoul(parent));
    EXPECT_EQ(trace.process_of.at(2), std::stoul(parent));
    EXPECT_EQ(decoded("t.etl", "Tests").at(1).system.at("Execution.ThreadID") + "\n", parent);
  }
}

TEST(ShortLives, AStormOfForksLosesNothingEvenWhileTheCollectorStandsStill) {
  tool_output(words_of("start s -o t.etl"));
  const pid_t collector = freeze_collector("s");
  run_output({"odd_writer", "fork-storm"});
  kill(collector, SIGCONT);
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("5000 events, 0 lost"));
  const numbered_trace trace = read_numbered({"t.etl"});
  std::set<std::uint32_t> processes;
  for (const auto& [writer, process] : trace.process_of) {
    EXPECT_TRUE(trace.is_unbroken(writer));
    processes.insert(process);
  }
  EXPECT_EQ(processes.size(), 1000U);
  EXPECT_EQ(own_records("t.etl", "ProcessEnded"), "");
}

TEST(ShortLives, ThreadsThatHaveEndedKeepNoSeat) {
  EXPECT_THAT(
      tool(words_of("record -o t.etl --blocking --buffer-size 4K -- odd_writer ended-threads")).err,
      HasSubstr("8400 events, 0 lost"));
}

TEST(IdleThreads, HoldLittleOfTheSessionsThatHaveStopped) {
  const auto result = shell_with_mounts(R"(
    mount -t tmpfs -o size=64M,mode=700 none $EVTRACE_DIR
    coproc odd_writer idle-threads
    for _ in {1..20}; do
      evtrace start s -o t.etl --overwrite -p Tests
      echo >&${COPROC[1]}; read -ru ${COPROC[0]}
      evtrace stop s
    done
    df --output=used -k $EVTRACE_DIR | tail -1)");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  ASSERT_EQ(result->status, 0) << result->err;
  EXPECT_THAT(result->err, Not(HasSubstr("matched nothing")));
  EXPECT_LT(std::stoul(result->out), 2500U) << "KiB, of which the control file has 1,109";
}

TEST(Namespaces, TwoProcessesWithOneIdAreToldApart) {
  const auto result = shell_with_mounts(R"(
    cp $(which writer) alpha; cp alpha beta; mkfifo a b; export ASAN_OPTIONS=detect_leaks=0
    evtrace start s -o t.etl
    unshare -pf ./alpha id 1 count 1 pause count 500 <>a >a.out &
    unshare -pf ./beta id 2 count 1 pause count 500 <>b >b.out &
    until grep -qs paused a.out && grep -qs paused b.out; do sleep 0.01; done
    evtrace flush s; for parent in $(jobs -p); do cat /proc/$parent/task/*/children; done
    echo >a; echo >b; wait; evtrace stop s)");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  const words ids = words_of(result->out);
  ASSERT_EQ(ids.size(), 2U) << result->err;
  EXPECT_EQ(jq("[., inputs] | map([.fields.writer, .process, .pid]) | unique",
               tool_output(words_of("decode t.etl --json --event Numbered"))),
            "[[1,\"alpha\"," + ids[0] + "],[2,\"beta\"," + ids[1] + "]]");
  EXPECT_EQ(own_records("t.etl", "ProcessOrigin", ".fields.InnerId"), "1\n1");
}

TEST(Namespaces, AThreadKeepsItsOrderWhateverItsClockSays) {
  if (run(words_of("unshare -rT true")).status != 0) SKIP_FOR_LACK_OF("time_namespaces");
  for (const std::string offset : {"-1", "1", "1000000000"}) {
    tool_output(words_of(
        "record -o t.etl --overwrite --blocking --buffer-size 4K --buffers 16 -- unshare -fT" +
        std::string{geteuid() == 0 ? "" : "r"} + " --boottime " + offset +
        " odd_writer boot-clock"));
    const numbered_trace trace = read_numbered({"t.etl"});
    EXPECT_TRUE(trace.events == 20'002 && trace.is_unbroken(0) && !trace.time_ran_backwards)
        << offset;
  }
}

TEST(Unreached, ADescendantWithAnotherRuntimeFolderIsNamedAndNotCountedAsNothing) {
  const std::string told =
      tool(words_of("record -o t.etl -- env EVTRACE_DIR=elsewhere writer count 5")).err;
  EXPECT_THAT(told, HasSubstr("'writer' wrote events, but could not use the runtime folder"));
  EXPECT_THAT(told, HasSubstr("0 events, an unknown number lost"));
  tool_output(words_of("start s -o u.etl"));
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("--pid reaches any other"));
}

}  // namespace
