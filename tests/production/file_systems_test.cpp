// What production runs on: overlays, FUSE, full disks and filtered kernels.

#include <unistd.h>

#include "harness.hpp"

namespace {

using namespace harness;

const std::string mount_overlay =
    "mkdir disk; mount -t tmpfs none disk; mkdir disk/{l,u,w} overlay;"
    "mount -t overlay none -o lowerdir=disk/l,upperdir=disk/u,workdir=disk/w overlay;";

TEST(Overlay, AsTheRuntimeFolderTakesNoLivingWriterForDead) {
  const auto result = shell_with_mounts(mount_overlay + R"(
    export EVTRACE_DIR=overlay/run; mkfifo go
    evtrace start s -o t.etl --blocking --buffer-size 4K --buffers 8
    writer count 1 pause count 500 <>go >out &
    until grep -qs paused out; do sleep 0.01; done
    for id in {1..20}; do writer id $id count 300; done
    writer id 99 count 1 signal 9 || true
    echo >go; wait; evtrace stop s)");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  EXPECT_THAT(result->err, HasSubstr("6502 events, 0 lost"));
  EXPECT_TRUE(read_numbered({"t.etl"}).is_unbroken(0));
  EXPECT_EQ(own_records("t.etl", "ProcessEnded", ".fields.Name"), "writer");
}

TEST(Overlay, LetsNoSecondProgramTakeAFileOrAPoolThatIsInUse) {
  const auto result = shell_with_mounts(mount_overlay + R"(
    export EVTRACE_DIR=overlay/run; mkfifo go
    writer self overlay/t.etl -- count 5 pause count 5 <>go >out &
    until grep -qs paused out; do sleep 0.01; done
    writer self overlay/t.etl -- id 1 count 7; evtrace recover
    echo >go; wait; cp overlay/*.etl .)");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  EXPECT_THAT(result->err, HasSubstr("another trace session is writing this file"));
  EXPECT_THAT(result->err, HasSubstr("nothing to recover"));
  const numbered_trace trace = read_numbered(traces_in());
  EXPECT_TRUE(trace.events == 10 && trace.is_unbroken(0));
}

TEST(Fuse, AFileThatCannotBeMappedIsRecordedAndStillLocked) {
  if (geteuid() != 0 || access("/dev/fuse", W_OK) != 0) SKIP_FOR_LACK_OF("fuse");
  const outcome result = run({"unshare", "-m", "bash", "-ec", R"(
    mkdir beneath fuse; bindfs -o direct_io beneath fuse; trap 'umount -l fuse' EXIT
    evtrace start s -o fuse/t.etl; writer count 5000; writer self fuse/t.etl -- count 1; evtrace stop s)"});
  EXPECT_THAT(result.err, HasSubstr("another trace session is writing this file"));
  EXPECT_THAT(result.err, HasSubstr("5001 events, 0 lost"));
  expect_valid("beneath/t.etl");
}

TEST(RuntimeFolder, OnADiskIsSaidToBeSlow) {
  if (shell_output("stat -fc %T .") == "tmpfs\n") SKIP_FOR_LACK_OF("disk");
  const outcome result = shell(
      "export EVTRACE_DIR=run; evtrace start s -o t.etl; evtrace query s; evtrace stop s "
      "2>/dev/null");
  EXPECT_THAT(result.err, HasSubstr("is on a disk"));
  EXPECT_THAT(result.out, HasSubstr("is on a disk"));
  EXPECT_THAT(tool(words_of("record -o u.etl -- true")).err, Not(HasSubstr("disk")));
}

TEST(RuntimeFolder, OfAnotherUserGetsAdviceThatDoesNoHarm) {
  if (geteuid() != 0) SKIP_FOR_LACK_OF("root");
  const std::string told =
      shell("mkdir -m 700 theirs; chown 65534 theirs; EVTRACE_DIR=theirs evtrace list").err;
  EXPECT_THAT(told, testing::AllOf(HasSubstr("--pid"), Not(HasSubstr("remove"))));
}

TEST(RuntimeFolder, WhenDeletedEndsItsCollectorAndClosesTheFile) {
  child collector{words_of("evtrace start s -o t.etl --foreground")};
  wait_until([] { return tool({"flush", "s"}).status == 0; });
  child program{words_of("writer count 5 pause")};
  program.await("paused");
  shell_output("rm -r $EVTRACE_DIR");
  EXPECT_THAT(collector.wait().err, HasSubstr("the runtime folder was deleted"));
  EXPECT_EQ(tool({"decode", "t.etl"}).err, "");
  EXPECT_EQ(read_numbered({"t.etl"}).events, 5U);
  EXPECT_THAT(tool(words_of("start s -o u.etl --pid " + std::to_string(program.pid()))).err,
              HasSubstr("until it is restarted"));
}

TEST(FullDisk, ARingSavesTheNewestThatFitAndCountsTheRest) {
  for (const std::string way : {"3M", "128k", "600k --compress"}) {
    const auto result = shell_with_mounts(
        "mkdir -p disk; mount -t tmpfs -o size=" + words_of(way)[0] +
        " none disk;"
        "evtrace record -o disk/t.etl --ring 16M --blocking " +
        (way.size() > 4 ? "--compress" : "") + " -- writer count 60000; cp disk/t.etl .");
    if (!result) SKIP_FOR_LACK_OF("namespaces");
    const numbered_trace trace = read_numbered({"t.etl"});
    EXPECT_EQ(trace.events + trace.lost_in_header, 60'000U) << way;
    EXPECT_TRUE(way == "128k" || trace.is_unbroken(0, trace.lost_in_header)) << way;
    EXPECT_TRUE(way != "3M" || trace.events > 15'000);
    EXPECT_THAT(result->err,
                HasSubstr(std::to_string(trace.events) + " events, " +
                          std::to_string(trace.lost_in_header) + " lost (not_written"));
    expect_valid("t.etl");
  }
}

TEST(Membarrier, ThatTheKernelRefusesIsReported) {
  const std::string refusing =
      "ASAN_OPTIONS=detect_leaks=0 strace -fo /dev/null -e trace=membarrier -e "
      "inject=membarrier:error=EPERM ";
  EXPECT_THAT(
      shell(refusing +
            "evtrace record -o t.etl --buffers 2 --buffer-size 4K --blocking -- writer threads 8 1")
          .err,
      testing::AllOf(HasSubstr("refused membarrier"), HasSubstr("8 events, 0 lost")));
  EXPECT_THAT(shell(refusing + "writer self own.etl -- count 1").err,
              HasSubstr("refused membarrier"));
}

}  // namespace
