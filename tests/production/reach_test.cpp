// --pid, across users and namespaces.

#include <unistd.h>

#include <csignal>

#include "harness.hpp"

namespace {

using namespace harness;

const std::string as_nobody = "setpriv --reuid 65534 --regid 65534 --clear-groups ";

/// The service runs as another user, with its own mounts and pids, an overlay root and a small
/// /dev/shm.
class Container : public testing::Test {
 protected:
  void SetUp() override {
    if (geteuid() != 0 || run(words_of("unshare -mpf true")).status != 0)
      GTEST_SKIP() << "only root can make a container";
  }

  /// Its steps must come to a pause.
  void run_service(const std::string& steps, const std::string& preparation = "",
                   const std::string& as = as_nobody) {
    service.emplace(words{"unshare", "-mpf", "--kill-child", "bash", "-ec",
                          R"(
      mkdir -p layers; mount -t tmpfs none layers; mkdir layers/{upper,work,root}; cp $(which writer) layers/upper/service
      mount -t overlay none -o lowerdir=/,upperdir=layers/upper,workdir=layers/work layers/root
      cd layers/root; mount -t proc none proc; mkdir -p dev/shm old; mount -t tmpfs -o size=64M none dev/shm
      pivot_root . old; cd /; umount -l old; )" +
                              preparation +
                              "\nexec env -u EVTRACE_DIR ASAN_OPTIONS=detect_leaks=0 " + as +
                              "/service " + steps});
    service->await("paused 1");
    pid = child_of(service->pid());
  }

  static std::string child_of(pid_t parent) {
    return words_of(shell("cat /proc/" + std::to_string(parent) + "/task/*/children").out).at(0);
  }

  void go_on_to(int pause) const {
    service->send_line();
    service->await("paused " + std::to_string(pause));
  }

  std::optional<child> service;
  std::string pid;
};

TEST_F(Container, IsTracedByItsHostPidAndItsCrashIsSavedWithItsLastEvent) {
  run_service("count 1 pause count 200000 pause trap");
  tool_output(words_of(
      "start s --ring 1M --blocking --compress --snapshot-on crash --snapshot-dir saved --pid " +
      pid));
  go_on_to(2);
  run(words_of("writer id 9 count 1"));
  EXPECT_THAT(tool_output({"query", "s"}), HasSubstr("200000 events, 0 lost"));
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
    EXPECT_EQ(shell("stat -c '%u %a' " + path).out, "0 600\n");
    expect_valid(path);
  }
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre("control"));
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

TEST_F(Container, HasItsMemoryReadOnlyByAProcessWithItsRightsThatHoldsNoOutput) {
  run_service("count 1 pause");
  tool_output(words_of("start s -o t.etl --pid " + pid));
  const std::string keeper = "/proc/" + std::to_string(collector_of("s"));
  const std::string envoy = "/proc/" + child_of(collector_of("s"));
  EXPECT_THAT(read(envoy + "/status"),
              testing::AllOf(HasSubstr("Uid:\t65534\t65534\t65534\t65534\n"),
                             HasSubstr("CapPrm:\t0000000000000000")));
  EXPECT_THAT(read(envoy + "/maps"),
              testing::AllOf(HasSubstr("evtrace-65534/"), Not(HasSubstr(runtime_folder())),
                             Not(HasSubstr("t.etl"))));
  EXPECT_THAT(shell("ls -l " + envoy + "/fd").out,
              testing::AllOf(Not(HasSubstr("t.etl")), Not(HasSubstr(runtime_folder()))));
  EXPECT_THAT(read(keeper + "/maps"), Not(HasSubstr("evtrace-65534/")));
  EXPECT_NE(shell(as_nobody + "ls " + envoy + "/fd").status, 0);
  tool_output({"stop", "s"});
}

TEST_F(Container, CannotHaveRootWriteWhereItLikes) {
  run_service("count 1 pause");
  shell(
      "echo precious >victim; mkdir theirs; ln -s ../victim theirs/link.etl; ln -s .. theirs/up; "
      "touch theirs/own.etl; chown -hR 65534 theirs");
  for (const std::string path : {"theirs/link.etl", "theirs/up/victim", "theirs/own.etl"})
    EXPECT_THAT(tool(words_of("start s --overwrite --pid " + pid + " -o " + path)).err,
                testing::ContainsRegex("symbolic link|another user"));
  // Its user can ask the session in its own folder for a snapshot.
  tool_output(words_of("start s --ring 1M -o t.etl --pid " + pid));
  const outcome asked =
      shell("cp $(which evtrace) /proc/" + pid + "/root/tool; nsenter -m -p -t " + pid +
            " env -u EVTRACE_DIR " + as_nobody +
            "/tool snapshot 's of user 0' --overwrite -o $PWD/t.crashed_000001.etl");
  EXPECT_THAT(asked.err, HasSubstr("only the user who started this"));
  tool_output({"stop", "s"});
  EXPECT_EQ(read("victim"), "precious\n");
  EXPECT_THAT(traces_in(), ElementsAre("t.etl"));
}

TEST_F(Container, WhoseRuntimeFolderIsALinkIsRefusedWithTheReason) {
  run_service("pause",
              "mkdir -m 700 /other; chown 65534 /other; ln -s /other /dev/shm/evtrace-65534");
  EXPECT_THAT(tool(words_of("start s -o t.etl --pid " + pid)).err, HasSubstr("is a symbolic link"));
  EXPECT_THAT(files_in("/proc/" + pid + "/root/other"), ElementsAre());
  EXPECT_THAT(traces_in(), ElementsAre());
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
  EXPECT_THAT(files_in("/proc/" + pid + "/root/dev/shm/evtrace-65534"), ElementsAre("control"));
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
  EXPECT_THAT(following.wait().err, HasSubstr("1 events, 0 lost"));
}

TEST_F(Container, IsOutOfAnOrdinaryUsersReach) {
  run_service("pause");
  const outcome result = shell(
      "chmod 777 .; cp $(which evtrace) .; EVTRACE_DIR=mine setpriv --reuid 65533 --regid 65533 "
      "--clear-groups "
      "./evtrace start s -o t.etl --pid " +
      pid);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("belongs to another user (65534)"));
}

TEST(Pid, ReachesAProcessWithAnotherRuntimeFolderAndNoOtherThere) {
  child program{words_of("env EVTRACE_DIR=elsewhere writer count 1 pause count 5")};
  program.await("paused");
  tool_output(words_of("start s -o t.etl --pid " + std::to_string(program.pid())));
  shell("EVTRACE_DIR=elsewhere writer count 1");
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
  if (!result) GTEST_SKIP() << "this kernel allows no mount namespace";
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
