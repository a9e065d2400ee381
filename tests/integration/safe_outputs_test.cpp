// What holds for every file that a command makes from a trace.

#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "harness.hpp"
#include "scripted_trace.hpp"

namespace {
using namespace harness;

/// Each takes the output's path behind it.
const words writing_commands{"decode t.etl --format json -o",
                             "decode t.etl --format perfetto -o",
                             "report t.etl -o",
                             "tracerpt t.etl -y -o",
                             "tracerpt t.etl -y -summary",
                             "tracerpt t.etl -y -export",
                             "tracerpt t.etl -y -report",
                             "export t.etl --overwrite --format sqlite -o",
                             "export t.etl --overwrite --format pftrace -o",
                             "export t.etl --overwrite --format otlp -o",
                             "export t.etl --overwrite --format folded -o"};

void record_requests(int count) {
  tool_output({"record", "-o", "t.etl", "--overwrite", "--blocking", "--", "fleet_member", "1",
               std::to_string(count)});
}

/// The modes of all that is in a folder, each once.
std::string modes_in(const std::string& folder) {
  return shell_output("find " + folder + " -mindepth 1 -printf '%y%m\\n' | sort -u | xargs");
}

std::string hidden_files() { return shell_output("find . -name '.?*' ! -name '.child*'"); }

TEST(SafeOutputs, AreAsReadableAsTheTraceAndNoMore) {
  record_requests(3);
  for (const auto& [mode, wanted] : {std::pair{"600", "d700 f600\n"},
                                     {"640", "d750 f640\n"},
                                     {"644", "d755 f644\n"},
                                     {"604", "d700 f600\n"}}) {
    std::string script = std::string{"umask 022; rm -rf out; mkdir out; chmod "} + mode + " t.etl";
    for (std::size_t i = 0; i < writing_commands.size(); ++i)
      script += "; evtrace " + writing_commands[i] + " out/" + std::to_string(i);
    shell_output(script + "; evtrace export t.etl --format parquet -o out/a/lake");
    EXPECT_EQ(modes_in("out"), wanted) << mode;
  }
}

TEST(SafeOutputs, AreAsPrivateAsTheMostPrivateOfAllTheirInputs) {
  record_requests(3);
  shell_output("umask 022; mkdir out formats; cp t.etl private.etl; chmod 644 t.etl; cp " SOURCE_DIR
               "/tests/stored/v1-{server.man,formats.tmf} formats; chmod 600 formats/*"
               R"(
    evtrace decode t.etl private.etl -o out/two
    evtrace decode t.etl --tmf formats -o out/formats
    evtrace decode t.etl --symbols formats -o out/symbols
    cat t.etl | evtrace decode - -o out/pipe
    evtrace decode - -o out/redirected <private.etl
    echo public >out/earlier; evtrace decode private.etl -o out/earlier
    echo private >out/kept; chmod 600 out/kept; evtrace decode t.etl -o out/kept
    evtrace generate formats/v1-server.man -o out/header
    install -m 700 $(which server) server
    evtrace manifest server -o out/manifest
    evtrace compile out/manifest -o out/resources
    evtrace strip server --tmf out/stripped
    echo public >out/new.etl; evtrace record -o out/new.etl --overwrite -- true)");
  EXPECT_EQ(modes_in("out"), "d700 f600\n");
}

TEST(SafeOutputs, AreNotOpenToAGroupThatCannotReadTheTrace) {
  if (geteuid() != 0) SKIP_FOR_LACK_OF("root");
  record_requests(3);
  shell_output(
      "umask 022; mkdir out; chown :54321 t.etl; chmod 640 t.etl; evtrace decode t.etl -o out/t");
  EXPECT_EQ(modes_in("out"), "f600\n");
}

TEST(SafeOutputs, GetNoNameThatWouldPassForATrace) {
  record_requests(3);
  for (const std::string name : {"x.etl", "x.etl.gz", "x.etl.1"})
    EXPECT_THAT(tool(words_of("decode t.etl -o " + name)).err, HasSubstr(name + ": ")) << name;
  EXPECT_THAT(files_in("."), testing::Each(Not(HasSubstr("x.etl"))));
}

TEST(SafeOutputs, ReplaceNoTraceWhateverItsName) {
  record_requests(3);
  const std::string trace = read("t.etl");
  shell_output("cp t.etl app.saved; ln -s app.saved link; python3 -m zipfile -c archive t.etl");
  words commands = writing_commands;
  commands.insert(commands.end(), {"manifest " + built("examples/server") + " -o",
                                   "generate " SOURCE_DIR "/tests/stored/v1-server.man -o"});
  for (const std::string& command : commands) {
    for (const std::string name : {" app.saved", " link", " archive"}) {
      const outcome result = tool(words_of(command + name));
      EXPECT_EQ(result.status, 1) << command;
      EXPECT_THAT(result.err, HasSubstr(name + ": holds a trace")) << command;
    }
  }
  EXPECT_THAT(shell("evtrace decode - -o app.saved <app.saved").err, HasSubstr("is the input"));
  EXPECT_TRUE(read("app.saved") == trace);
}

TEST(SafeOutputs, ThatFailLeaveTheEarlierFile) {
  record_requests(3);
  for (const std::string& command : writing_commands) {
    write("out", "earlier");
    // The message goes through a pipe, which the limit does not concern.
    EXPECT_THAT(
        shell("(trap '' XFSZ; ulimit -f 0; evtrace " + command + " out) 2>&1 | cat >&2").err,
        testing::ContainsRegex("out: .*(File too large|disk is full)"))
        << command;
    EXPECT_EQ(read("out"), "earlier") << command;
  }
  EXPECT_EQ(hidden_files(), "");
}

/// Ends the command with the signal once it has a file open that is not its input.
void kill_while_writing(const std::string& command, int signal) {
  child work{words_of("evtrace " + command)};
  const std::string descriptors = "/proc/" + std::to_string(work.pid()) + "/fd";
  wait_until([&] {
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator{descriptors, gone}) {
      if (read_symlink(entry, gone).string().find("/out/") != std::string::npos) return true;
    }
    return false;
  });
  work.signal(signal);
  EXPECT_EQ(work.wait().status, 128 + signal) << command;
}

TEST(SafeOutputs, ThatAreKilledLeaveNothing) {
  record_requests(60'000);
  shell_output("mkdir out; echo earlier >out/file");
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (const std::string format : {"sqlite", "pftrace", "otlp"})
      kill_while_writing("export t.etl --overwrite -o out/file --format " + format, signal);
    kill_while_writing("export t.etl -o out/lake --format parquet", signal);
    kill_while_writing("decode t.etl -o out/file", signal);
    EXPECT_EQ(shell_output("find out -type f | xargs grep -H ''"), "out/file:earlier\n");
  }
}

TEST(SafeOutputs, GoThroughALinkAndIntoAnOpenDescriptor) {
  record_requests(1);
  const std::string text = tool_output({"decode", "t.etl"});
  shell_output(R"(mkdir real; ln -s real/file link
    evtrace decode t.etl -o link; evtrace decode t.etl -o link
    echo first >log; evtrace decode t.etl -o /dev/fd/3 3>>log; evtrace decode t.etl -o /dev/stdout >>log)");
  EXPECT_TRUE(std::filesystem::is_symlink("link"));
  EXPECT_EQ(read("real/file"), text);
  EXPECT_EQ(read("log"), "first\n" + text + text);
  EXPECT_THAT(tool(words_of("tracerpt t.etl -y -o both -summary ./both")).err,
              HasSubstr("is given for two outputs"));
}

TEST(Fuse, AnOutputThatNeedsAHiddenNameLeavesNoneForGood) {
  if (geteuid() != 0 || access("/dev/fuse", W_OK) != 0) SKIP_FOR_LACK_OF("fuse");
  record_requests(60'000);
  run_output({"unshare", "-m", "bash", "-ec", R"(
    mkdir beneath out; bindfs beneath out; trap 'umount -l out' EXIT
    evtrace decode t.etl -o out/file &
    until [ -s out/.evtrace-*.partial ]; do kill -0 $!; done
    kill -KILL $!; wait
    evtrace export t.etl --format sqlite -o out/file
    evtrace export t.etl --format folded -o out/file --overwrite)"});
  EXPECT_EQ(hidden_files(), "");
  EXPECT_THAT(read("beneath/file"), HasSubstr("Fleet/Request"));
}

TEST(SafeOutputs, HoldNothingThatTheirFiltersExclude) {
  scripted_trace trace;
  for (std::uint32_t i = 0; i < 20; ++i) {
    const double start = i * 100;
    const double end = start + (i == 7 ? 90 : 9);
    trace.span(start, end + 2, "SecretOuter", {.activity = 100 + i, .text = "secret-outer"});
    trace.span(start + 1, end + 1, "Db", {.activity = 200 + i, .parent = 100 + i, .text = "query"});
    trace.span(start + 2, end, "SecretInner",
               {.activity = 300 + i, .parent = 200 + i, .text = "secret-inner"});
    trace.span(start + 3, start + 4, "Db",
               {.activity = 400 + i, .parent = 300 + i, .text = "nested"});
    trace.event(start + 5, "SecretEvent", {.activity = 200 + i, .text = "secret-event"}, 2);
    trace.span(start, end, "SecretJob", {.thread = 2, .activity = 500 + i, .text = "secret-job"});
  }
  trace.save();
  for (const std::string& command : writing_commands) {
    if (command.starts_with("tracerpt")) continue;
    tool_output(words_of(command + " out --event Db"));
    // Only pftrace is compressed.
    const std::string bytes =
        command.find("pftrace") == std::string::npos ? read("out") : shell_output(R"(python3 -c '
import re, sys, zlib
data = open("out", "rb").read()
for start in re.finditer(b"\x78[\x01\x5e\x9c]", data):
    try: sys.stdout.buffer.write(zlib.decompressobj().decompress(data[start.start():]))
    except zlib.error: pass')");
    EXPECT_NE(bytes.find("Db"), std::string::npos) << command;
    EXPECT_EQ(bytes.find("ecret"), std::string::npos) << command;
  }
  tool_output(words_of("export t.etl --format parquet -o lake --event Db"));
  EXPECT_THAT(shell_output("find lake"), testing::AllOf(HasSubstr("Db"), Not(HasSubstr("Secret"))));

  tool_output(words_of("report t.etl -o out --from 700.5ms --to 701.5ms"));
  EXPECT_NE(read("out").find("secret-outer"), std::string::npos);
  EXPECT_EQ(read("out").find("secret-event"), std::string::npos);
  EXPECT_EQ(read("out").find("nested"), std::string::npos);
}

TEST(SafeOutputs, AFilteredReportTellsOfNoOtherProcessAndOfNoExcludedTrigger) {
  shell_output(R"(cp $(which writer) secret_name
    evtrace record --ring 1M --snapshot-on crash -- sh -c 'fleet_member 1 3; ./secret_name count 1 signal 9; true'
    evtrace report record-crash_000001.etl -o all.html
    evtrace report record-crash_000001.etl -o part.html -p Fleet
    evtrace report record-crash_000001.etl -o own.html -p Tests)");
  EXPECT_NE(read("all.html").find("Saved for crash"), std::string::npos);
  EXPECT_EQ(read("part.html").find("secret_name"), std::string::npos);
  EXPECT_NE(read("own.html").find("ended without a normal exit"), std::string::npos);
}

}  // namespace
