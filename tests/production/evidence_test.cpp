// A session that is left on still has what is needed when things go wrong.

#include <csignal>

#include "harness.hpp"

namespace {

using namespace harness;

/// The rows, with a space between them.
std::string answer(const std::string& traces, const std::string& query) {
  write("query.sql", query);
  return shell_output("evtrace sql " + traces +
                      R"( --csv --query "$(<query.sql) " | tail -n +2 | xargs | tr -d '\r\n')");
}

void expect_whole(std::uint32_t threads, std::uint64_t each) {
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_EQ(trace.events, threads * each);
  for (std::uint32_t writer = 0; writer < threads; ++writer) ASSERT_TRUE(trace.is_unbroken(writer));
}

// The collector stands still in these, so that they do not depend on its speed.

TEST(ManyThreads, ThatWriteLittleHoldLittle) {
  tool_output(words_of("start s -o t.etl"));
  const pid_t collector = freeze_collector("s");
  run_output(words_of("loaded_service pace 300 100 1000 1"));
  kill(collector, SIGCONT);
  tool_output({"stop", "s"});
  expect_whole(300, 100);
}

TEST(ManyThreads, FiveThousandFitTheDefaultsInAContainersSharedMemory) {
  const auto result = shell_with_mounts(R"(
    mount -t tmpfs -o size=64M,mode=700 none $EVTRACE_DIR
    evtrace start s -o t.etl; collector=$(evtrace query s --json | jq .pid); kill -STOP $collector
    loaded_service pace 5000 10 100000 1
    kill -CONT $collector; evtrace stop s)");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  ASSERT_EQ(result->status, 0) << result->err;
  expect_whole(5000, 10);
}

TEST(ManyThreads, SixtyFourCanWriteATenthOfAMillionBeforeTheCollectorLooks) {
  tool_output(words_of("start s -o t.etl"));
  const pid_t collector = freeze_collector("s");
  run_output(words_of("loaded_service pace 64 100 1000 16"));
  kill(collector, SIGCONT);
  tool_output({"stop", "s"});
  expect_whole(64, 1600);
}

// Twenty builds have more schemas than a session can hold at once.
constexpr const char* statements_in_order =
    R"(SELECT count(*), max(line) - min(line) + 1, max(line), sum(message = printf('build %d has come to step %d of its order handler', (line - 1) / 2000, (line - 1) % 2000 + 1)) FROM logs)";

TEST(Deploys, AreAllInAFileWithTheSpanThatOutlivesThem) {
  tool_output(words_of("start s -o t.etl --pack"));
  run_output(words_of("loaded_service deploy 20 2000"));
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("40002 events, 0 lost"));
  EXPECT_EQ(answer("t.etl", statements_in_order), "40000,40000,42000,40000");
  EXPECT_EQ(jq(".state", tool_output(words_of("spans t.etl --json"))), "whole");
}

TEST(Deploys, LeaveARingItsTriggersAndTheTextOfAllThatItHolds) {
  tool_output(words_of("start s --ring 32M --snapshot-on level:error -o t.etl"));
  run_output(words_of("loaded_service deploy 20 2000"));
  wait_until([] { return !traces_in().empty() && traces_in()[0] == "s-level_000001.etl"; });
  kill_collector("s");
  tool_output({"recover"});
  for (const std::string trace : {"s-level_000001.etl", "t.etl"})
    EXPECT_EQ(answer(trace, statements_in_order), "40000,40000,42000,40000") << trace;
  expect_valid("t.etl");
}

TEST(Deploys, PushNoNewEventOutOfASmallRing) {
  tool_output(words_of("start s --ring 512K --compress -o t.etl"));
  run_output(words_of("loaded_service deploy 14 2000"));
  tool_output({"stop", "s"});
  EXPECT_EQ(answer("t.etl", "SELECT count(*) FROM logs WHERE line > 24000"), "6000");
}

TEST(Deploys, TakeNoMoreMemoryAsTheyGoOn) {
  tool_output(words_of("start s --ring 4M --pack --compress -o t.etl"));
  const std::uint64_t builds = setting("EVTRACE_DEPLOYS", 100);
  const auto peak_after = [](std::uint64_t deploys, int statements) {
    run_output({"loaded_service", "deploy", std::to_string(deploys), std::to_string(statements)});
    return std::stoul(shell_output("awk '/VmHWM/ {print $2}' /proc/" +
                                   std::to_string(collector_of("s")) + "/status"));
  };
  [[maybe_unused]] const auto early = peak_after(60, 1999);
  [[maybe_unused]] const auto late = peak_after(builds, 2000);
#ifndef SANITIZED  // It holds on to what is freed.
  EXPECT_LT(late, early * 5 / 4);
#endif
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr(" 0 lost"));
  EXPECT_EQ(
      answer("t.etl", "SELECT count(*) FROM logs WHERE line > " + std::to_string(builds * 2000)),
      "2000");
}

std::string hung_spans_in(const std::string& traces) {
  return jq(R"([., inputs] | map(select(.state == "unfinished").name) | join(","))",
            tool_output(words_of("spans --json --where n=-1 " + traces)));
}

TEST(HungRequest, IsInEverySnapshotOnceAndInWhatIsRecovered) {
  for (const std::string way : {"", " --compress", " --pack"}) {
    tool_output(words_of("start s --ring 512K --blocking --overwrite -o t.etl" + way));
    child service{words_of(way == " --pack" ? "loaded_service hang 150000 1"
                                            : "loaded_service hang 30000 1")};
    service.await("paused");
    shell_output("for n in 1 2; do evtrace snapshot s --overwrite -o $n.etl; done");
    kill_collector("s");
    tool_output({"recover"});
    for (const std::string traces : {"1.etl", "1.etl 2.etl", "t.etl"}) {
      EXPECT_EQ(hung_spans_in(traces), "Request,Lock") << traces << way;
      EXPECT_EQ(answer(traces, R"(SELECT count(*) FROM spans WHERE state = 'unfinished')"), "2");
    }
    EXPECT_NE(read_numbered({"1.etl"}).overwritten, 0U);
    expect_valid("1.etl");
    expect_valid("t.etl");
  }
}

TEST(HungRequest, IsInTheSnapshotThatItSetOffEvenIfSamplingLeftItOut) {
  for (const std::string way : {"", " --sample 4000000000"}) {
    tool_output(words_of("start s --ring 512K --blocking --snapshot-on slower:Request:1s" + way));
    child service{words_of("loaded_service hang 20000 1")};
    service.await("paused");
    wait_until([] { return !traces_in().empty(); });
    EXPECT_EQ(hung_spans_in("s-slower_000001.etl"), "Request,Lock") << way;
    shell_output("evtrace stop s; rm *.etl");
  }
}

TEST(HungRequest, HasItsLatestAgeInSnapshotsThatDoNotOverlap) {
  tool_output(words_of("start s --ring 512K --blocking"));
  child service{words_of("loaded_service hang 10000 3")};
  for (const std::string number : {"1", "2", "3"}) {
    service.await("paused " + number);
    tool_output(words_of("snapshot s -o " + number + ".etl"));
    service.send_line();
  }
  service.wait();
  shell_output("evtrace snapshot s -o 4.etl; evtrace stop s");
  const auto found_in = [](const std::string& traces) {
    return jq("[.name, .state, .age_ns, .duration_ns] | @csv",
              tool_output(words_of("spans --json --top 2 " + traces)));
  };
  EXPECT_EQ(found_in("1.etl 2.etl"), found_in("2.etl"));
  EXPECT_THAT(found_in("3.etl 1.etl"), testing::AllOf(found_in("3.etl"), HasSubstr("unfinished")));
  EXPECT_THAT(found_in("1.etl 2.etl 4.etl"), testing::AllOf(found_in("4.etl"), HasSubstr("whole")));
}

TEST(SlowRequest, IsWholeInItsSnapshotHoweverManyOthersAreOpen) {
  for (const std::string open : {"1000", "131072"}) {
    const outcome result = tool(words_of(
        "record --ring 1M --blocking --snapshot-on slower:Request:900ms -- loaded_service slow " +
        open + " 1000 10000"));
    EXPECT_EQ(result.err.find("lost sight of the oldest") != std::string::npos, open != "1000");
    EXPECT_THAT(
        jq(".name", tool_output(words_of("spans --json --where n=-1 " + traces_in().at(0)))),
        "Request")
        << open;
    shell_output("rm *.etl");
  }
}

TEST(SlowRequest, ThatItsCallerSampledKeepsItsStopHoweverManyOthersPass) {
  tool_output(words_of("record -o t.etl --blocking --sample 10 -- loaded_service outlast 270000"));
  EXPECT_EQ(answer("t.etl", "SELECT state, count(*) FROM spans GROUP BY 1"), "whole,20");
}

TEST(SlowRequest, IsNoneThatAnExecHasEnded) {
  tool_output(words_of("record --ring 1M --snapshot-on slower:Request:1s -- loaded_service exec"));
  EXPECT_THAT(traces_in(), ElementsAre());
}

TEST(HungRequest, IsInTheSnapshotOfItsProgramsCrash) {
  tool_output(words_of("start s --ring 512K --blocking --snapshot-on crash"));
  child service{words_of("loaded_service hang 20000 1")};
  service.await("paused");
  service.signal(SIGKILL);
  wait_until([] { return !traces_in().empty(); });
  tool_output({"stop", "s"});
  EXPECT_EQ(answer("s-crash_000001.etl", R"(SELECT count(*) FROM "Shop/LockStart")"), "1");
}

TEST(Snapshot, ThatHasToWaitStillHoldsItsCauseWithItsRequest) {
  for (const std::string way : {"", " --sample 2"}) {
    tool_output(words_of("record --ring 1M --blocking --snapshot-on level:error" + way +
                         " -- loaded_service fail 4 20000"));
    ASSERT_EQ(traces_in().size(), 4U) << way;
    for (int order = 0; const std::string& trace : traces_in()) {
      EXPECT_EQ(jq(".event", tool_output({"decode", trace, "--json", "--where",
                                          "order=" + std::to_string(++order)})),
                "OrderStart\nBefore\nFailed\nAfter\nOrderStop")
          << trace << way;
      expect_valid(trace);
    }
    shell_output("rm *.etl");
  }
}

TEST(Snapshot, HoldsTheWholeRequestThatSamplingLeftOut) {
  tool_output(
      words_of("record --ring 1M --sample 4000000000 --snapshot-on level:error -- loaded_service "
               "fail 1 100"));
  EXPECT_EQ(query_events("record-level_000001.etl", "Shop", ".event"),
            "OrderStart\nBefore\nFailed\nAfter\nOrderStop");
}

TEST(Snapshot, LeavesSuchRequestsWholeInTheRingAndCountsThoseThatItCannotTake) {
  const std::string options =
      " --ring 8M --sample 4000000000 --snapshot-on level:error -o t.etl --overwrite";
  shell_output("evtrace start s" + options +
               "; loaded_service fail 40 5; evtrace flush s; evtrace flush s");
  kill_collector("s");
  tool_output({"recover"});
  EXPECT_EQ(answer("t.etl", "SELECT count(*) FROM events WHERE provider = 'Shop'"), "200");
  EXPECT_THAT(tool(words_of("record" + options + " -- loaded_service fail 300 0")).err,
              HasSubstr("set off 44 times by requests that sampling had left out"));
}

TEST(KilledRing, IsSavedByRecoverAndByTheNextStart) {
  for (const std::string saving : {"recover", "start s --ring 1M"}) {
    tool_output(words_of("start s --ring 1M --blocking --pack"));
    shell_output("writer count 200000; evtrace flush s");
    kill_collector("s");
    run_output(words_of("writer id 1 count 10"));
    EXPECT_THAT(tool(words_of(saving)).err, HasSubstr("s-crash_00000"));
    const numbered_trace trace = read_numbered({traces_in().back()});
    EXPECT_GT(trace.events, 10'000U);
    EXPECT_EQ(trace.events + trace.overwritten, 200'010U);
    EXPECT_TRUE(trace.is_unbroken(0, trace.overwritten) && trace.is_unbroken(1));
  }
  tool_output({"stop", "s"});
  EXPECT_EQ(traces_in().size(), 2U);
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre(control_file()));
}

TEST(ClockStep, LeavesDatesTrueAndDurationsRight) {
  for (const std::string way : {"file", "ring", "rotation"}) {
    const words times =
        words_of(shell_output("way=" + way + "; stepping_clock $way.etl $way | xargs"));
    // The program has read the true clock before and after each of its two events.
    const words found = words_of(
        answer(way + "*.etl",
               R"(SELECT time_ns FROM "Tests/Numbered" WHERE number IN (0, 9999) ORDER BY 1)"));
    ASSERT_EQ(found.size(), 2U) << way;
    for (std::size_t n = 0; n < 2; ++n) {
      EXPECT_GT(std::stoll(found[n]), std::stoll(times.at(2 * n)) - 10'000'000) << way;
      EXPECT_LT(std::stoll(found[n]), std::stoll(times.at(2 * n + 1)) + 10'000'000) << way;
    }
  }
  for (const std::string& trace : traces_in()) expect_valid(trace);
}

}  // namespace
