#include <unistd.h>

#include <filesystem>

#include "harness.hpp"

namespace {
using namespace harness;

TEST(Privacy, AnOpenOrLinkedRuntimeFolderIsRefusedByToolsAndPrograms) {
  shell_output("mkdir -m 750 open; mkdir -m 700 real; ln -s real link");
  EXPECT_THAT(shell("EVTRACE_DIR=open evtrace list").err, HasSubstr("open to other users"));
  for (const std::string link : {"link", "link/", "link/."}) {
    EXPECT_THAT(shell("EVTRACE_DIR=" + link + " evtrace list").err, HasSubstr("symbolic link"));
  }
  EXPECT_EQ(shell("EVTRACE_DIR=open hello && EVTRACE_DIR=link hello").status, 0);
  EXPECT_TRUE(files_in("open").empty() && files_in("real").empty());
}

TEST(Privacy, ASessionsNameCannotReachOutsideTheFolder) {
  for (const std::string name : {"../x", "/tmp/x", "..", "a/b"}) {
    EXPECT_THAT(tool({"start", name, "-o", "t.etl"}).err, HasSubstr("cannot name a trace session"));
    EXPECT_THAT(tool({"logman", "create", "trace", name}).err,
                HasSubstr("cannot name a trace session"));
  }
}

TEST(Privacy, AnotherUserCanNeitherReadNorSteerASession) {
  if (geteuid() != 0) SKIP_FOR_LACK_OF("root");
  const std::string as_nobody = "setpriv --reuid 65534 --regid 65534 --clear-groups ";
  shell_output("chmod 755 .; cp $(which evtrace) .; mkdir -m 700 theirs; chown 65534 theirs");
  tool_output({"start", "s", "-o", "t.etl"});
  EXPECT_THAT(shell(as_nobody + "./evtrace stop s").err, HasSubstr("belongs to another user"));
  const outcome peek = shell(as_nobody + "cat t.etl $EVTRACE_DIR/*");
  EXPECT_EQ(peek.out, "");
  EXPECT_THAT(peek.err, HasSubstr("t.etl: Permission denied"));
  EXPECT_THAT(shell("EVTRACE_DIR=theirs evtrace list").err, HasSubstr("belongs to another user"));
  tool_output({"stop", "s"});
}

TEST(Privacy, ASetUidProgramIgnoresTheEnvironment) {
  if (geteuid() != 0) SKIP_FOR_LACK_OF("root");
  if (run({"unshare", "-m", "true"}).status != 0) SKIP_FOR_LACK_OF("namespaces");
  const outcome result = run({"unshare", "-m", "bash", "-ec", R"(
    mount -t tmpfs none /dev/shm; cp $(which writer) /dev/shm; cd /dev/shm; chown 65534 writer; chmod u+s writer
    EVTRACE_DIR=/dev/shm/chosen ./writer count 1 _exit; ls)"});
  EXPECT_EQ(result.out, "evtrace-65534\nwriter\n") << result.err;
}

}  // namespace
