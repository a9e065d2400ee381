#include <csignal>
#include <filesystem>

#include "harness.hpp"

namespace {
using namespace harness;

words names_in(const std::string& trace, const std::string& provider = "Tests") {
  words names;
  for (const xml_event& event : decoded(trace, provider))
    names.push_back(event.rendering.at("Task"));
  return names;
}

words recorded_with(words options) {
  options.insert(options.begin(), {"record", "-o", "t.etl", "--overwrite"});
  options.insert(options.end(), {"--", "writer", "keywords"});
  tool_output(options);
  return names_in("t.etl");
}

TEST(Record, TakesItsCommandsDescendantsAndNoOtherProcess) {
  child recording{
      {"evtrace", "record", "-o", "t.etl", "--", "bash", "-c",
       R"(writer id 1 count 1 pause; env -i EVTRACE_DIR=$EVTRACE_DIR $(which writer) id 2 count 1; (writer id 3 count 1 &); exit 7)"}};
  recording.await("paused");
  run_output({"writer", "id", "9", "count", "1"});
  const outcome result = recording.wait();
  EXPECT_EQ(result.status, 7);
  EXPECT_THAT(result.err,
              testing::MatchesRegex("evtrace: 3 events, 0 lost, 131072 bytes in [^\n]*t.etl\n"));
  using testing::Key;
  EXPECT_THAT(read_numbered({"t.etl"}).numbers, ElementsAre(Key(1), Key(2), Key(3)));
}

TEST(Record, WaitsForDescendantsThoughTheTerminalIsResized) {
  const outcome result = tool(
      {"record", "-o", "t.etl", "--", "bash", "-c",
       R"(r=$PPID; (while [[ -e /proc/$$ ]]; do :; done; kill -WINCH $r; sleep 0.1; writer count 1) &)"});
  EXPECT_THAT(result.err, testing::StartsWith("evtrace: 1 event, 0 lost"));
}

TEST(Record, PassesOnSignalsAndArguments) {
  child recording{{"evtrace", "record", "-o", "t.etl", "--", "writer", "count", "5", "pause"}};
  recording.await("paused");
  recording.signal(SIGTERM);
  recording.await("5 events");
  EXPECT_EQ(recording.wait().status, 128 + SIGTERM);
  EXPECT_EQ(tool_output({"record", "-o", "u.etl", "--", "echo", "[a,b]", "--", "-o", "--help"}),
            "[a,b] -- -o --help\n");
  EXPECT_EQ(tool({"record", "-o", "v.etl", "echo", "--", "a"}).status, 2);
  for (const std::string missing : {"no-such-program", "./no-such-program"})
    EXPECT_EQ(tool({"record", "-o", "t.etl", "--overwrite", "--", missing}).status, 127);
  EXPECT_THAT(tool({"record", "-o", "t.etl", "--", "true"}).err, HasSubstr("--overwrite"));
  EXPECT_THAT(files_in("."), ElementsAre("t.etl", "u.etl"));
  EXPECT_EQ(read_numbered({"t.etl"}).events, 5U);
}

TEST(Record, FiltersByProviderLevelKeywordsAndIds) {
  EXPECT_THAT(recorded_with({"-p", "tests::info"}), ElementsAre("FirstInfo", "BothError"));
  EXPECT_THAT(recorded_with({"-p", "T*s:second"}), ElementsAre("SecondVerbose", "BothError"));
  EXPECT_THAT(recorded_with({"-p", "Tests:0x1,Second:2"}), ElementsAre("BothError"));
  EXPECT_THAT(recorded_with({"--level", "error"}), ElementsAre("BothError"));
  EXPECT_THAT(recorded_with({"--all-keywords", "3"}), ElementsAre("BothError"));
  EXPECT_THAT(recorded_with({"--event", "3,4"}), ElementsAre("FirstInfo", "SecondVerbose"));
  EXPECT_THAT(recorded_with({"--exclude-event", "3"}), ElementsAre("SecondVerbose", "BothError"));
  EXPECT_THAT(recorded_with({"-p", "Other"}), ElementsAre());
}

TEST(Record, BadArgumentsAreWrongUsage) {
  for (const words& mistake : std::vector<words>{{"-p", "A:1:loud"},
                                                 {"-p", "{1234}"},
                                                 {"--max-size", "big"},
                                                 {"--keep", "2"},
                                                 {"--rotate-time", "0"},
                                                 {"--keep", "0", "--rotate-size", "1M"},
                                                 {"--event", "70000"},
                                                 {"--nonsense"}}) {
    words command{"record", "-o", "t.etl"};
    command.insert(command.end(), mistake.begin(), mistake.end());
    command.insert(command.end(), {"--", "true"});
    const outcome result = tool(command);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(mistake[0]));
  }
}

TEST(Control, ReachesARunningProgramWhoseThreadWroteOnceAndSleeps) {
  child program{{"writer", "count", "1", "pause", "count", "1", "pause"}};
  program.await("paused 1");
  tool_output({"start", "s", "-o", "t.etl", "--flush-period", "0"});
  program.send_line();
  program.await("paused 2");
  EXPECT_EQ(shell_output("ls /proc/" + std::to_string(program.pid()) + "/task | wc -l"), "1\n");
  tool_output({"flush", "s"});
  EXPECT_THAT(read_numbered({"t.etl"}).numbers[0], ElementsAre(1));
  const pid_t collector = collector_of("s");
  tool_output({"stop", "s"});
  EXPECT_THAT(read_numbered({"t.etl"}).numbers[0], ElementsAre(1));
  wait_until([&] { return read("/proc/" + std::to_string(collector) + "/cmdline").empty(); });
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre(control_file()));
}

TEST(Control, UpdateChangesTheFiltersOfARunningProgram) {
  child program{{"writer", "pause", "keywords", "pause", "keywords", "pause", "keywords"}};
  tool_output(
      {"start", "s", "-o", "t.etl", "-p", "Tests::error", "--pid", std::to_string(program.pid())});
  run_output({"writer", "keywords"});
  program.send_line();
  program.await("paused 2");
  tool_output({"update", "s", "-p", "Tests:Second", "--event", "4"});
  EXPECT_EQ(jq("[.providers, .events, .direct_io, .lost_by_cause.pool_full]",
               tool_output({"query", "s", "--json"})),
            R"([["Tests:Second --event 4"],1,true,0])");
  program.send_line();
  program.await("paused 3");
  tool_output({"update", "s", "--pid", "1"});
  program.wait();
  tool_output({"stop", "s"});
  EXPECT_THAT(names_in("t.etl"), ElementsAre("BothError", "SecondVerbose"));
}

TEST(Control, TwoSessionsDoNotPoolTheirLevelsAndKeywords) {
  tool_output({"start", "a", "-o", "a.etl", "-p", "Tests:1:verbose"});
  tool_output({"start", "b", "-o", "b.etl", "-p", "Tests:2:info"});
  run_output({"writer", "keywords"});
  tool_output({"stop", "a"});
  tool_output({"stop", "b"});
  EXPECT_THAT(names_in("a.etl"), ElementsAre("FirstInfo", "BothError"));
  EXPECT_THAT(names_in("b.etl"), ElementsAre("BothError"));
}

TEST(Control, SixteenRunAtOnceAndTheNextIsToldWhoHoldsThem) {
  const auto name = [](int i) { return "s" + std::to_string(i); };
  for (int i = 0; i < 16; ++i)
    tool_output({"start", name(i), "-o", name(i) + ".etl", "--buffers", "4"});
  const outcome refused = tool({"start", "more", "-o", "more.etl"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("s15 (process " + std::to_string(collector_of("s15"))));
  EXPECT_THAT(tool({"start", "S3", "-o", "more.etl"}).err, HasSubstr("already running"));
  EXPECT_THAT(run_output({"writer", "self", "own.etl", "--", "count", "10"}),
              HasSubstr("events=10 "));
  for (int i = 0; i < 16; ++i)
    EXPECT_THAT(tool({"stop", name(i)}).err, HasSubstr("10 events, 0 lost"));
}

TEST(Control, QueryAndStopSayWhatMatchedNothing) {
  tool_output({"start", "s", "-o", "t.etl", "-p", "Tsets", "-p", "Tests:Frist:critical"});
  run_output({"writer", "keywords"});
  for (const std::string& text : {tool_output({"query", "s"}), tool({"stop", "s"}).err}) {
    EXPECT_THAT(text, HasSubstr("'Tsets' matched nothing"));
    EXPECT_THAT(text, HasSubstr("the keyword 'Frist' matched nothing"));
    EXPECT_THAT(text, Not(HasSubstr("'Tests' matched nothing")));
  }
}

TEST(Control, ATraceNamesItsProcessesAndThreads) {
  tool_output({"record", "-o", "t.etl", "--", "writer", "threads", "1", "1"});
  words names;
  for (xml_event& event : decoded("t.etl", "EvTrace-Session")) names.push_back(event.data["Name"]);
  EXPECT_THAT(names, testing::IsSupersetOf({"writer", "scribe"}));
}

TEST(Control, ProvidersListsABinarysAndAProcesssOwn) {
  EXPECT_THAT(tool_output({"providers", built("tests/writer")}),
              testing::ContainsRegex(
                  "Tests .*keyword 0x2 +Second.*event +4 v0 +Verbose +SecondVerbose \\[Second\\]"));
  const child program{{"writer", "plugin", built("tests/libplugin1.so"), "pause"}};
  program.await("paused");
  EXPECT_THAT(tool_output({"providers", std::to_string(program.pid())}),
              testing::AllOf(HasSubstr("Plugin {"), HasSubstr("Tests {")));
}

TEST(Control, AProgramStatesItsStateAgainForALateSessionButOnlyWhenItPolls) {
  child program{{"writer", "poll", "pause", "count", "1", "pause", "poll", "poll", "pause",
                 "poll-on-thread", "pause"}};
  const auto states = [] {
    tool_output({"flush", "s"});
    return names_in("t.etl", "Stateful").size();
  };
  program.await("paused 1");
  tool_output({"start", "s", "-o", "t.etl"});
  program.send_line();
  program.await("paused 2");
  EXPECT_EQ(states(), 0U);
  program.send_line();
  program.await("paused 3");
  EXPECT_EQ(states(), 1U);
  program.send_line();
  tool_output({"update", "s"});
  wait_until([&] { return states() == 2; });
  tool_output({"stop", "s"});
}

TEST(Tail, PrintsEachEventThroughAPipeWhileItRuns) {
  child following{{"bash", "-c", "evtrace tail --json | head -2"}};
  child as_text{{"evtrace", "tail", "-p", "MyEventSource"}};
  following.await("following");
  as_text.await("following");
  run_output({"hello"});
  as_text.await("MyEventSource/Hello: Hello 1 2 three\n");
  run_output({"hello"});
  // It ends by itself, quietly, once head has gone.
  const outcome piped = following.wait();
  EXPECT_EQ(jq(".fields.s1", piped.out), "three\nthree");
  EXPECT_THAT(piped.err, Not(HasSubstr("pipe")));
  as_text.signal(SIGINT);
  EXPECT_EQ(as_text.wait().status, 0);
}

TEST(Logman, RunsTheSampleScriptAsTyped) {
  const outcome result = shell(R"(set -e
    evtrace logman create trace SampleTrace -ow -o SampleTrace.etl -p {c451aca3-50ae-4955-9723-38b9ae7d98c0} 0xFFFFFFFFFFFFFFFF 5
    evtrace logman start SampleTrace
    hello
    evtrace logman query | grep 'SampleTrace  *Running'
    evtrace logman stop SampleTrace
    evtrace logman start sampletrace
    evtrace logman stop SampleTrace
    evtrace logman delete SampleTrace)");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(files_in("."), ElementsAre("SampleTrace_000001.etl", "SampleTrace_000002.etl"));
  EXPECT_EQ(decoded("SampleTrace_000001.etl", "MyEventSource").at(0).data.at("s1"), "three");
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre(control_file()));
}

TEST(Logman, TakesALiveSessionsSettingsAndAProviderFileAsNotepadSavesIt) {
  shell_output(
      R"(printf '# mine\r\n"Tests" (First, Second) win:Error\r\n' | iconv -t UTF-16 > p.txt)");
  tool_output({"logman", "START", "x", "-ETS", "-pf", "p.txt", "-o", "x", "-bs", "8", "-nb", "4",
               "16", "-ft", "1:30", "-f", "bincirc", "-max", "1"});
  EXPECT_EQ(jq("[.buffer_size, .buffers, .flush_period_ms, .mode]",
               tool_output({"query", "x", "--json"})),
            R"([8192,16,90000,"ring"])");
  tool_output({"logman", "update", "x", "-p", "MyEventSource", "-ets"});
  shell_output("writer keywords; hello");
  tool_output({"logman", "stop", "x", "-ets"});
  EXPECT_THAT(names_in("x.etl"), ElementsAre("BothError"));
  EXPECT_THAT(names_in("x.etl", "MyEventSource"), ElementsAre("Hello"));
}

TEST(Logman, ADefinitionKeepsAnEmptyArgument) {
  tool_output({"logman", "create", "trace", "x", "-p", "Tests", "", "4"});
  tool_output({"logman", "start", "x"});
  EXPECT_EQ(jq(".providers", tool_output({"query", "x", "--json"})), R"(["Tests::4"])");
  tool_output({"logman", "stop", "x"});
}

TEST(Logman, RefusesWhatItDoesNotSupportByName) {
  const outcome result = tool({"logman", "create", "trace", "x", "-rt"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("-rt is not supported"));
  write("p.txt", "Tests\nTests 1 loud\n");
  EXPECT_THAT(tool({"logman", "start", "x", "-ets", "-pf", "p.txt"}).err,
              HasSubstr("p.txt:2: -p Tests: 'loud' is not a level"));
}

}  // namespace
