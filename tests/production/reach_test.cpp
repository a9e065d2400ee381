// --pid, across users and namespaces.

#include <csignal>

#include "container.hpp"

namespace {

using namespace harness;

TEST_F(Container, IsTracedByItsHostPidAndItsCrashIsSavedWithItsLastEvent) {
  run_service("count 1 pause count 200000 pause trap");
  tool_output(
      words_of("start s --ring 1M --blocking --pack --compress --snapshot-on crash --snapshot-dir "
               "saved --pid " +
               pid));
  go_on_to(2);
  run_output(words_of("writer id 9 count 1"));
  wait_until([] {
    return tool_output({"query", "s"}).find("200000 events, 0 lost") != std::string::npos;
  });
  service->wait();
  wait_until([] { return !traces_in("saved").empty(); });
  tool_output(words_of("snapshot s -o asked.etl"));
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("200000 events, 0 lost"));
  for (const std::string path : {"saved/s-crash_000001.etl", "asked.etl"}) {
    const numbered_trace trace = read_numbered({path});
    EXPECT_EQ(trace.numbers.at(0).back(), 200'000U);
    EXPECT_THAT(trace.process_of, ElementsAre(testing::Pair(0, std::stoul(pid))));
    EXPECT_THAT(own_records(path, "ProcessEnded"),
                HasSubstr("service (process " + pid + ") ended"));
    EXPECT_EQ(shell_output("stat -c '%u %a' " + path), "0 600\n");
    expect_valid(path);
  }
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre(control_file()));
}

TEST_F(Container, IsReachedBeforeItsFirstEventAndFollowsUpdatesAndRotation) {
  run_service("pause count 5000 pause keywords count 1 pause");
  tool_output(words_of(
      "start s -o t.etl --rotate-size 256K --keep 2 --blocking -p Tests -p Missing --pid " + pid));
  go_on_to(2);
  tool_output(words_of("update s --level error"));
  go_on_to(3);
  EXPECT_THAT(tool({"stop", "s"}).err, testing::AllOf(HasSubstr("5001 events, 0 lost"),
                                                      HasSubstr("'Missing' matched nothing"),
                                                      Not(HasSubstr("'Tests' matched"))));
  EXPECT_EQ(traces_in().size(), 2U);
  EXPECT_EQ(read_numbered(traces_in()).numbers.at(0).back(), 4999U);
}

TEST_F(Container, LosesNothingWhenEitherHalfOfItsCollectorIsKilled) {
  run_service("pause count 100 pause count 100 pause");
  child foreground{words_of("evtrace start s -o a.etl --flush-period 0 --foreground --pid " + pid)};
  wait_until([] { return tool({"flush", "s"}).status == 0; });
  go_on_to(2);
  kill(std::stoi(child_of(foreground.pid())), SIGKILL);
  EXPECT_THAT(foreground.wait().err,
              testing::AllOf(HasSubstr("has died; what it left has been recovered"),
                             HasSubstr("100 events, 0 lost")));
  tool_output(words_of("start s -o b.etl --flush-period 0 --pid " + pid));
  kill_collector("s");
  go_on_to(3);
  EXPECT_THAT(tool({"recover"}).err, HasSubstr("100 events, 0 lost"));
  const numbered_trace trace = read_numbered({"a.etl", "b.etl"});
  EXPECT_TRUE(trace.events == 200 && trace.is_unbroken(0));
  EXPECT_THAT(files_in("/proc/" + pid + "/root/dev/shm/evtrace-65534"),
              ElementsAre(control_file()));
}

TEST_F(Container, ThatRunsAsRootIsReadFromInsideItsOwnRootFolder) {
  run_service("count 1 pause count 5 pause trap", "", "");
  tool_output(words_of("start s -o t.etl --pid " + pid));
  EXPECT_EQ(shell("ls /proc/" + child_of(collector_of("s")) + "/root/service").status, 0);
  go_on_to(2);
  tool_output({"flush", "s"});
  service->wait();
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("5 events, 0 lost"));
  EXPECT_THAT(own_records("t.etl", "ProcessEnded"),
              HasSubstr("service (process " + pid + ") ended"));
}

TEST_F(Container, CanBeTailed) {
  run_service("pause count 1 pause");
  child following{words_of("evtrace tail --pid " + pid)};
  following.await("following");
  go_on_to(2);
  following.await("service[" + pid + "]");
  following.signal(SIGINT);
  EXPECT_THAT(following.wait().err, HasSubstr("1 event, 0 lost"));
}

TEST_F(Container, TellsItsSignalWhileNobodyHasReapedIt) {
  run_service("count 1 pause count 1 pause trap");
  tool_output(words_of("start s -o t.etl --max-size 512K --pack --pid " + pid));
  go_on_to(2);
  tool_output({"flush", "s"});
  service->signal(SIGSTOP);
  service->send_line();
  wait_until([] {
    tool_output({"flush", "s"});
    return !own_records("t.etl", "ProcessEnded").empty();
  });
  EXPECT_THAT(own_records("t.etl", "ProcessEnded"), HasSubstr("exit: signal"));
  tool_output({"stop", "s"});
}

TEST_F(Container, FillsItsFileUpToTheSizeLimitAndNoFurther) {
  run_service("pause count 100000 pause");
  child recording{words_of(
      "evtrace start s -o t.etl --max-size 512K --compress --blocking --foreground --pid " + pid)};
  wait_until([] { return tool({"flush", "s"}).status == 0; });
  go_on_to(2);
  const outcome result = recording.wait();
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(read("t.etl").size(),
              testing::AllOf(testing::Gt(320U << 10), testing::Le(512U << 10)));
  expect_valid("t.etl");
}

TEST(Pid, ReachesAProcessWithAnotherRuntimeFolderAndNoOtherThere) {
  child program{words_of("env EVTRACE_DIR=elsewhere writer count 1 pause count 5")};
  program.await("paused");
  tool_output(words_of("start s -o t.etl --pid " + std::to_string(program.pid())));
  shell_output("EVTRACE_DIR=elsewhere writer count 1");
  program.wait();
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("5 events, 0 lost"));
}

TEST(Pid, OfANamespacedProcessIsNotTakenForAnotherWithItsInnerId) {
  const auto result = shell_with_mounts(R"(
    mkfifo go; export ASAN_OPTIONS=detect_leaks=0
    unshare -pf writer pause count 5 <>go >out &
    until grep -qs paused out; do sleep 0.01; done
    evtrace start s -o t.etl --pid $(cat /proc/$!/task/*/children)
    unshare -pf writer count 1; echo >go; wait; evtrace stop s)");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  EXPECT_THAT(result->err, HasSubstr("5 events, 0 lost"));
}

TEST(Pid, OfAShellsChildThatHasNotYetStartedItsProgramIsExpectedInTheCallersFolder) {
  const outcome result = run({"env", "-u", "EVTRACE_DIR", "bash", "-c",
                              "export EVTRACE_DIR=" + runtime_folder() + R"(; mkfifo go
    (read -r <go; exec writer count 5) & evtrace start s -o t.etl --pid $!,4194305; echo >go; wait; evtrace stop s)"});
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("5 events, 0 lost"),
                                         HasSubstr("no process 4194305; the others")));
}

TEST(Pid, OfAProcessThatJoinsAnotherFolderThanExpectedIsNotCountedAsNothing) {
  child program{
      {"bash", "-c", "echo ready; read -r; EVTRACE_DIR=elsewhere exec writer count 5 pause"}};
  program.await("ready");
  tool_output(words_of("start s -o t.etl --pid " + std::to_string(program.pid())));
  program.send_line();
  wait_until([] {
    return tool_output({"query", "s"}).find("has joined the runtime folder") != std::string::npos;
  });
  EXPECT_THAT(tool(words_of("update s --pid " + std::to_string(program.pid()))).err,
              HasSubstr("start one for it"));
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("0 events, an unknown number lost"));
}

TEST(Pid, WhoseCollectorAndProcessHaveBothDiedIsRecoveredFromItsFolder) {
  child program{words_of("env EVTRACE_DIR=elsewhere writer pause count 5")};
  program.await("paused");
  tool_output(words_of("start s -o t.etl --pid " + std::to_string(program.pid())));
  kill_collector("s");
  program.wait();
  EXPECT_THAT(tool({"recover"}).err, HasSubstr("5 events, 0 lost"));
}

TEST(Pid, OfNoProcessIsRefused) {
  for (const std::string command : {"start s -o t.etl", "tail"}) {
    const outcome result = tool(words_of(command + " --pid 4194305"));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, HasSubstr("there is no process 4194305"));
  }
  EXPECT_THAT(traces_in(), ElementsAre());
}

}  // namespace
