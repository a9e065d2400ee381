// The table of privileges in docs/guarantees.md. unit/file_keeper_test.cpp has the rules for files.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>

#include "container.hpp"
#include "session/reach/channel.hpp"
#include "session/reach/system_call_filter.hpp"

namespace {
using namespace harness;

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
  EXPECT_THAT(shell_output("ls -l " + envoy + "/fd"),
              testing::AllOf(Not(HasSubstr("t.etl")), Not(HasSubstr(runtime_folder()))));
  EXPECT_THAT(read(keeper + "/maps"), Not(HasSubstr("evtrace-65534/")));
  EXPECT_NE(shell(as_nobody + "ls " + envoy + "/fd").status, 0);
  tool_output({"stop", "s"});
}

TEST_F(Container, CannotHaveRootWriteWhereItLikes) {
  run_service("count 1 pause");
  shell_output(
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

TEST_F(Container, WhoseRuntimeFolderIsAnothersOrOpenToOthersIsRefusedWithTheReason) {
  for (const auto& [making, reason] : std::map<std::string, std::string>{
           {"-m 777 -o 65533", "belongs to user 65533"}, {"-m 755 -o 65534", "700"}}) {
    run_service("pause", "install -d " + making + " /dev/shm/evtrace-65534");
    EXPECT_THAT(tool(words_of("start s -o t.etl --pid " + pid)).err, HasSubstr(reason));
    EXPECT_THAT(files_in("/proc/" + pid + "/root/dev/shm/evtrace-65534"), ElementsAre());
    EXPECT_THAT(traces_in(), ElementsAre());
  }
}

TEST_F(Container, HasItsRingOnTheHostWhereItOutlivesBothCollectingProcesses) {
  run_service("pause count 2000 pause");
  tool_output(words_of("start s --ring 1M -o t.etl --pid " + pid));
  go_on_to(2);
  tool_output({"flush", "s"});
  EXPECT_THAT(files_in("/proc/" + pid + "/root/dev/shm/evtrace-65534"),
              testing::Each(Not(testing::EndsWith("ring"))));
  kill_collector("s");
  tool_output({"recover"});
  EXPECT_EQ(read_numbered({"t.etl"}).events, 2000U);
}

TEST_F(Container, HasItsStacksNamedFromItsOwnFilesOnly) {
  run_service("pause count 1 pause");
  child following{words_of("evtrace tail --json --stacks --pid " + pid)};
  following.await("following");
  go_on_to(2);
  following.await("script::step");
  // Only the container has this file.
  EXPECT_FALSE(std::filesystem::exists("/service"));
  following.signal(SIGINT);
  EXPECT_EQ(following.wait().status, 0);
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

void expect_confined(const std::string& envoy, const std::string& ids) {
  EXPECT_EQ(shell_output("grep -E '^(Uid|Gid|Groups|CapPrm|NoNewPrivs|Seccomp):' /proc/" + envoy +
                         "/status | xargs"),
            ids + " CapPrm: 0000000000000000 NoNewPrivs: 1 Seccomp: 2\n");
  EXPECT_TRUE(std::filesystem::exists("/proc/" + envoy + "/root/service"));
  EXPECT_EQ(read("/proc/" + envoy + "/environ").find_first_not_of('\0'), std::string::npos);
}

TEST_F(Container, GivesItsEnvoyItsIdsItsGroupsAndItsRootFolderWhoeverItRunsAs) {
  for (const auto& [as, ids] : std::map<std::string, std::string>{
           {"setpriv --reuid 54321 --regid 54322 --groups 54323 ",
            "Uid: 54321 54321 54321 54321 Gid: 54322 54322 54322 54322 Groups: 54323"},
           {"setpriv --regid 54322 --clear-groups ",
            "Uid: 0 0 0 0 Gid: 54322 54322 54322 54322 Groups:"},
           {as_nobody + "unshare -Ur ",
            "Uid: 65534 65534 65534 65534 Gid: 65534 65534 65534 65534 Groups:"}}) {
    run_service("count 1 pause count 1 pause", "", as);
    shell_output("setpriv --groups 54329 evtrace start s -o t.etl --overwrite --pid " + pid);
    expect_confined(child_of(collector_of("s")), ids);
    go_on_to(2);
    EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("1 event, 0 lost"));
    service->wait();
  }
}

TEST_F(Container, GivesTheEnvoyOfARecoveryNothingButItsRuntimeFolder) {
  run_service("pause count 3 pause");
  tool_output(words_of("start s -o t.etl --pid " + pid));
  go_on_to(2);
  // The recovery waits for the first envoy, and can be looked at meanwhile.
  const pid_t first_envoy = std::stoi(child_of(collector_of("s")));
  kill(first_envoy, SIGSTOP);
  kill_collector("s");
  child recovering{words_of("evtrace recover")};
  std::string envoy;
  wait_until([&] {
    envoy = shell("xargs printf /proc/%s </proc/" + std::to_string(recovering.pid()) + "/task/" +
                  std::to_string(recovering.pid()) + "/children")
                .out;
    return read(envoy + "/status").find("Seccomp:\t2") != std::string::npos &&
           read(envoy + "/status").find("Uid:\t65534\t65534\t65534\t65534") != std::string::npos;
  });
  EXPECT_EQ(files_in(envoy + "/root"), files_in("/proc/" + pid + "/root/dev/shm/evtrace-65534"));
  kill(first_envoy, SIGKILL);
  EXPECT_THAT(recovering.wait().err, HasSubstr("3 events, 0 lost"));
}

TEST_F(Container, GivesUpAnEnvoyThatStandsStillAndLosesNothing) {
  run_service("pause count 3 pause");
  tool_output(words_of("start s -o t.etl --pid " + pid));
  kill(std::stoi(child_of(collector_of("s"))), SIGSTOP);
  go_on_to(2);
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("has not answered"));
  wait_until([] { return files_in(runtime_folder()) == words{control_file()}; });
  EXPECT_EQ(read_numbered({"t.etl"}).events, 3U);
}

TEST_F(Container, IsSentToAReceiverByTheHostWithItsCertificateAndItsSecret) {
  // The container has a /dev/shm of its own, and so cannot see the certificate.
  const std::string certificate = runtime_folder() + "/ca.pem";
  shell_output(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
      "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -out " +
      certificate);
  child receiver{
      {"python3", "-B", SOURCE_DIR "/tests/production/https_receiver.py", certificate, "key.pem"}};
  receiver.await("\n");
  run_service("pause log pause");
  child following{{"env", "OTEL_EXPORTER_OTLP_CERTIFICATE=" + certificate,
                   "OTEL_EXPORTER_OTLP_HEADERS=token=hush-hush", "OTEL_SERVICE_NAME=by-the-host",
                   "evtrace", "tail", "--pid", pid, "--format", "otlp", "-o",
                   words_of(receiver.out()).at(0)}};
  following.await("following");
  go_on_to(2);
  receiver.await("/v1/logs hush-hush");
  receiver.await("by-the-host");
  const std::string envoy = child_of(following.pid());
  expect_confined(envoy, "Uid: 65534 65534 65534 65534 Gid: 65534 65534 65534 65534 Groups:");
  following.signal(SIGINT);
  const outcome result = following.wait();
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("accepted 1 of 1 log record"));
}

TEST_F(Container, KeepsNoSessionOfATailThatWasKilled) {
  run_service("pause");
  const std::string folder = "/proc/" + pid + "/root/dev/shm/evtrace-65534";
  // Nothing is sent, since the service writes no event.
  child following{words_of("evtrace tail --format otlp -o http://127.0.0.1:1 --pid " + pid)};
  following.await("following");
  ASSERT_EQ(files_in(folder).size(), 2U);
  following.signal(SIGKILL);
  wait_until([&] { return files_in(folder).size() == 1; });
}

TEST(Envoy, CanUseNoNetworkLoadNoCodeAndSignalNobody) {
  const pid_t tester = fork();
  if (tester == 0) {
    const auto is_refused = [](long result) { return result == -1 && errno == EPERM; };
    const auto map = [](int rights) {
      return mmap(nullptr, 4096, rights, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    };
    const std::array holds{prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0,
                           evtrace::collect::forbid_network_code_and_signals(),
                           is_refused(socket(AF_INET, SOCK_STREAM, 0)),
                           is_refused(execl("/bin/false", "false", nullptr)),
                           map(PROT_READ | PROT_EXEC) == MAP_FAILED,
                           is_refused(mprotect(map(PROT_READ), 4096, PROT_EXEC)),
                           is_refused(kill(getppid(), SIGWINCH)),
                           is_refused(fcntl(STDIN_FILENO, F_SETOWN, getppid())),
                           is_refused(prlimit(getppid(), RLIMIT_CPU, nullptr, nullptr)),
                           kill(getppid(), 0) == 0};
    _exit(static_cast<int>(holds.end() - std::ranges::find(holds, false)) * 2);
  }
  int status = -1;
  ASSERT_EQ(waitpid(tester, &status, 0), tester);
  EXPECT_EQ(status, 0);
}

TEST(Envoy, ThatSendsTooMuchOrStopsAmidAMessageIsGivenUp) {
  for (const std::uint32_t size : {UINT32_MAX, 100U}) {
    const auto [keeper, envoy] = evtrace::collect::channel::make_pair();
    keeper.limit_stalls(std::chrono::seconds{1});
    const std::array<std::uint32_t, 9> envelope{1, size};
    ASSERT_EQ(::write(envoy.number(), &envelope, sizeof envelope), std::ssize(envelope) * 4);
    EXPECT_EQ(keeper.receive(), std::nullopt);
  }
}

/// User 54321 can run a program that is set-uid to 54322, and would like a folder made in
/// /dev/shm/second.
class SetUid : public testing::Test {
 protected:
  void SetUp() override {
    if (geteuid() != 0 || run(words_of("unshare -m true")).status != 0) SKIP_FOR_LACK_OF("root");
  }

  static std::string files_of_the_second_after(const std::string& script,
                                               const std::string& program = "$(which sleep)") {
    return run_output({"unshare", "-m", "bash", "-ec", "program=" + program + R"(
      mount -t tmpfs none /dev/shm; cd /dev/shm; export EVTRACE_DIR=/dev/shm/own
      install -d -m 700 -o 54321 first; install -d -m 700 -o 54322 second
      install -m 4755 -o 54322 $program sleep; mkfifo -m 666 go
      EVTRACE_DIR=/dev/shm/first/run setpriv --reuid 54321 --regid 54321 --clear-groups \
        sh -c 'echo >go; read x <go; EVTRACE_DIR=/dev/shm/second/chosen exec ./sleep 60' &
      target=$!; trap 'kill $target' EXIT; read x <go
      gain_rights() { echo >go; until grep -q '^Uid.*54322' /proc/$target/status && grep -qa chosen /proc/$target/environ; do :; done; }
      )" + script + "; ls second"});
  }
};

TEST_F(SetUid, AProgramThatBecomesOneGivesNoLaterEnvoyItsRights) {
  EXPECT_EQ(files_of_the_second_after(R"(
    evtrace start s --foreground --pid $target -o t.etl 2>told & keeper=$!
    until evtrace flush s; do sleep 0.01; done
    gain_rights; kill -KILL $(cat /proc/$keeper/task/*/children); wait $keeper || true
    grep -q 'what it left has been recovered' told; ls first/run)"),
            control_file() + "\n");
}

TEST_F(SetUid, ItsEnvironmentChoosesNoFolder) {
  EXPECT_EQ(files_of_the_second_after(R"(
    gain_rights; evtrace start s --pid $target -o t.etl; evtrace stop s; ls evtrace-54322)"),
            control_file() + "\n");
}

TEST_F(SetUid, AProcessIsRefusedIfItChangesItsUserWhileItIsLookedAt) {
  EXPECT_EQ(files_of_the_second_after(R"(
    python3 -c 'import os
os.setresuid(54321, 54321, 54322)
while True: os.seteuid(54322); os.seteuid(54321)' & changing=$!
    trap 'kill $target $changing' EXIT
    is_refused() { grep -qs 'changed its user while it was looked at' told; }
    while ((SECONDS < 60)) && ! is_refused; do
      if evtrace start s --pid $changing -o t.etl --overwrite 2>told; then evtrace stop s; fi
    done
    is_refused)"),
            "");
}

#ifdef __x86_64__
TEST_F(SetUid, ThatOfA32BitProgramChoosesNoneEither) {
  write("pause.s", ".globl _start\n_start: mov $29, %eax\nint $0x80\n");
  shell_output("as --32 pause.s -o pause.o; ld -m elf_i386 pause.o -o pause");
  if (shell("timeout 0.1 ./pause").status != 124) SKIP_FOR_LACK_OF("32_bit_programs");
  EXPECT_EQ(
      files_of_the_second_after(
          "gain_rights; evtrace start s --pid $target -o t.etl; evtrace stop s", "$PWD/pause"),
      "");
}
#endif

TEST(Pid, WhoseRuntimeFolderIsAnotherByNowIsNotRecoveredThere) {
  child program{words_of("env EVTRACE_DIR=elsewhere writer pause count 5")};
  program.await("paused");
  tool_output(words_of("start s -o t.etl --pid " + std::to_string(program.pid())));
  kill_collector("s");
  shell_output("mv elsewhere moved; mkdir -m 700 elsewhere");
  EXPECT_THAT(tool({"recover"}).err, HasSubstr("out of reach"));
  EXPECT_THAT(files_in("elsewhere"), ElementsAre());
}

}  // namespace
