#include <evtrace/session.hpp>
#include <filesystem>

#include "awkward_values.hpp"
#include "harness.hpp"
#include "passes.hpp"
#include "test_events.hpp"

namespace {
using namespace harness;

std::string python(const std::string& program) {
  const outcome result = run({"python3", "-c", "import csv, json\n" + program});
  EXPECT_EQ(result.err, "");
  return result.out;
}

std::string filtered(words options) {
  options.insert(options.begin(), {"decode", "t.etl", "--format", "json"});
  return jq(".event", tool_output(options));
}

TEST(Outputs, StandardParsersReadJsonAndCsvWithValuesIntact) {
  record_awkward_values("t.etl");
  tool_output({"decode", "t.etl", "-p", "Counted", "-o", "t.jsonl"});
  tool_output({"decode", "t.etl", "-p", "Counted", "-o", "t.CSV"});
  EXPECT_EQ(
      python(R"(
events = [json.loads(line, parse_constant=exit) for line in open('t.jsonl')]
rows = list(csv.reader(open('t.CSV', newline=''), strict=True))
assert [len(row) for row in rows] == [20] * 3 and rows[0][0] == 'Event Name'
assert [json.loads(row[-1]) for row in rows[1:]] == [event['fields'] for event in events]
assert str(events[0]['time_ns'])[-9:] == events[0]['time'][-10:-1]
a, b = (event['fields'] for event in events)
print(ascii([a['u64'], a['f32'], a['f64'], a['flag'], a['colour'], a['access'], b['owned'], b['colours'], b['points']])))"),
      R"([18446744073709551615, 1.5, 'NaN', False, 'blue', 'read|write', 'a,"b"\r\n\x1b[31m\ufffd', ['red', 'green'], [{'x': 1, 'y': 2.5}, {'x': -3, 'y': 4}]])"
      "\n");
}

TEST(Outputs, NoStringBecomesASpreadsheetFormula) {
  record_awkward_values("t.etl");
  tool_output({"tracerpt", "t.etl", "-of", "csv"});
  EXPECT_EQ(python("print(sorted({c for r in csv.reader(open('dumpfile.csv', newline='')) for c in "
                   "r if c[:1] in tuple(\"=+-@'\")}))"),
            "[\"'=cmd|' /C calc'!A0\", '-5']\n");
}

TEST(Outputs, TextIsOneLineAnEventAndColouredOnlyOnATerminal) {
  record_awkward_values("t.etl");
  const std::string text = tool_output({"decode", "t.etl", "--format", "text"});
  EXPECT_EQ(std::ranges::count(text, '\n'), 4);
  EXPECT_THAT(
      text,
      testing::AllOf(
          HasSubstr(
              R"(Counted/Sequences: 0 after =cmd|' /C calc'!A0 owned="a,\"b\"\r\n\u001b[31m�")"),
          Not(HasSubstr("\x1B"))));
  EXPECT_THAT(shell_output("NO_COLOR= script -qc 'evtrace decode t.etl --format text' /dev/null"),
              HasSubstr("\x1B[32minfo"));
}

TEST(Outputs, ASelfDescribingTraceGivesTheSameValuesWithoutItsManifests) {
  record_awkward_values("plain.etl");
  record_awkward_values("t.etl", true);
  const auto values = [](words arguments) {
    arguments.insert(arguments.begin(),
                     {"decode", "--format", "json", "-p", "Counted", "-p", "Terminated"});
    return jq("[.provider, .event, .fields, has(\"related_activity\"), .payload]",
              tool_output(arguments));
  };
  EXPECT_THAT(values({"plain.etl"}), HasSubstr("read|write"));
  EXPECT_EQ(values({"t.etl", "--ignore-embedded"}), values({"plain.etl"}));
  EXPECT_EQ(values({"t.etl"}), values({"plain.etl"}));
  EXPECT_THAT(decoded("t.etl", "Counted").at(1).rendering.at("Message"), HasSubstr("0 after"));
  expect_valid("t.etl");
}

TEST(Outputs, FiltersPickEvents) {
  tool_output({"record", "-o", "t.etl", "--", "bash", "-c", "writer keywords; hello"});
  const std::string hello = tool_output({"decode", "t.etl", "--format", "json", "--event", "hel*"});
  EXPECT_EQ(filtered({"-p", "Tests", "--level", "info"}), "FirstInfo\nBothError");
  EXPECT_EQ(filtered({"--keywords", "second"}), "SecondVerbose\nBothError");
  EXPECT_EQ(filtered({"-p", "Tests:0x1:error", "-p", "c451aca3-50ae-4955-9723-38b9ae7d98c0"}),
            "BothError\nHello");
  EXPECT_EQ(filtered({"--event", "3,BothError"}), "FirstInfo\nBothError");
  EXPECT_EQ(filtered({"--event", "Tests/FirstInfo"}), "FirstInfo");
  EXPECT_EQ(filtered({"--level", "error"}), "BothError");
  EXPECT_THAT(tool({"decode", "t.etl", "-p", "Tests:error"}).err, HasSubstr("write Tests::error"));
  EXPECT_EQ(filtered({"--pid", jq(".pid", hello)}), "Hello");
  EXPECT_EQ(filtered({"--tid", jq(".tid", hello)}), "Hello");
  EXPECT_EQ(filtered({"--from", jq(".time", hello), "--to", "1h"}), "Hello");
  EXPECT_EQ(filtered({"--to", "0"}), "EventTrace/Header");
  EXPECT_EQ(tool({"decode", "t.etl", "--from", "2026-13-01T00:00:00"}).status, 2);
}

TEST(Outputs, TheSummaryLeadsToTheSlowestRequestAndWhatItCaused) {
  run_output({"server", "40", "t.etl"});
  const std::string summary = tool_output({"summary", "t.etl"});
  EXPECT_THAT(summary, testing::ContainsRegex(
                           "Events  200\n.*Lost    0\n.* 40 +1 +0  Example-Server/RequestStart\n.* "
                           "40 +[0-9.]+ ms +[0-9.]+ m?s +[0-9.]+ m?s  Example-Server/Request\n"));
  EXPECT_EQ(filtered({"--activity", summary.substr(summary.rfind("--activity ") + 11, 36)}),
            "RequestStart\nLoadStart\nLoadStop\nRequestStop");
}

TEST(Outputs, StartsThatNeverStopDoNotHideLaterPairs) {
  evtrace::session session{{.path = "t.etl", .blocking = true, .compress = true}};
  session.enable<Passes>();
  for (int i = 0; i < 200'000; ++i) Passes::write(PassStart{});
  const evtrace::activity_scope later;
  Passes::write(PassStart{});
  Passes::write(PassStop{});
  session.stop();
  EXPECT_THAT(tool_output({"summary", "t.etl"}),
              testing::ContainsRegex(" 1 [^\n]* Passes/Pass\n.*200000 Start or Stop"));
}

TEST(Outputs, TheSummarysCommandsPrintTheLongestPairAndTheOneThatNeverStopped) {
  evtrace::session session{{.path = "it's here.etl"}};
  session.enable<Passes>();
  Passes::write(PassStart{});
  Passes::write(PassStop{});
  const evtrace::activity_scope stuck;
  Passes::write(PassStart{});
  session.stop();
  EXPECT_EQ(
      shell_output(
          "evtrace summary *.etl | grep -o 'evtrace decode.*' | bash | grep -o 'Passes/[A-Za-z]*'"),
      "Passes/PassStart\nPasses/PassStop\nPasses/PassStart\n");
}

TEST(Outputs, MergedTracesThatShareAProcessIdKeepTheirNames) {
  tool_output({"record", "-o", "a.etl", "--", "writer", "keywords"});
  // With another name for its session too, or it would be a copy.
  shell_output("sed 's/writer/second/g; s/r\\x00e\\x00c\\x00/R\\x00E\\x00C\\x00/' a.etl >b.etl");
  EXPECT_EQ(jq(".process", tool_output({"decode", "a.etl", "b.etl", "--format", "json", "--event",
                                        "BothError"})),
            "writer\nsecond");
}

TEST(Outputs, TheSummaryTellsWhereLossesFell) {
  {
    evtrace::session session{{.path = "t.etl", .on_error = [](const std::string&) {}}};
    session.enable<Tests>();
    Tests::write(Between{1, std::string(1 << 17, 'x'), 2});
  }
  EXPECT_THAT(tool_output({"summary", "t.etl"}),
              testing::ContainsRegex("Lost    1\n  20[^ ]*Z  1 event was lost \\(too_large\\)"));
}

TEST(Outputs, PerfettoHasActivitiesAsSlicesOnNamedThreads) {
  run_output({"server", "10", "t.etl"});
  const std::string json = tool_output({"decode", "t.etl", "--format", "perfetto"});
  EXPECT_EQ(
      jq("[.traceEvents[] | select(.ph != \"M\" and .ph != \"i\") | .ph + .name] | "
         "group_by(.) | map([.[0], length])",
         json),
      R"([["Cwaiting",10],["XLoad",10],["bRequest",10],["eRequest",10],["fchild",10],["schild",10]])");
  EXPECT_EQ(jq("[.traceEvents[] | select(.ph == \"M\").args.name] | unique", json),
            R"(["server","worker"])");
  EXPECT_EQ(jq("[.traceEvents[].dur | values] | min >= 2000", json), "true");
}

TEST(Outputs, ATraceIsReadFromStandardInput) {
  const std::string trace = read(SOURCE_DIR "/tests/stored/v1-compressed.etl");
  write("t.etl", trace);
  const std::string expected = tool_output({"decode", "t.etl"});
  EXPECT_EQ(shell_output("evtrace decode - <t.etl"), expected);
  EXPECT_EQ(shell_output("cat t.etl | TMPDIR=. evtrace decode -"), expected);
  EXPECT_THAT(files_in("."), ElementsAre("t.etl"));
  EXPECT_THAT(shell_output("cat t.etl | evtrace summary -"), HasSubstr("Request"));
  EXPECT_THAT(shell("cat t.etl | TMPDIR=missing evtrace decode -").err, HasSubstr("set TMPDIR"));
  EXPECT_THAT(shell("mv t.etl t; evtrace decode - -o t <t").err, HasSubstr("is the input"));
  EXPECT_EQ(read("t"), trace);
  EXPECT_THAT(tool({"check", "-"}).err, HasSubstr("only a trace is taken from standard input"));
}

TEST(Outputs, AClosedPipeIsQuietAFullDiskIsAnErrorAndTheInputIsSafe) {
  run_output({"writer", "self", "t.etl", "--", "count", "5000"});
  EXPECT_EQ(shell("trap '' PIPE; evtrace decode t.etl | head -1").err, "");
  const outcome full = tool({"decode", "t.etl", "-o", "/dev/full"});
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
  std::filesystem::create_symlink("t.etl", "link.xml");
  EXPECT_THAT(tool({"decode", "t.etl", "-o", "link.xml"}).err, HasSubstr("is the input"));
  EXPECT_THAT(shell("cp t.etl t.bin; evtrace tracerpt -y t.bin -summary t.bin").err,
              HasSubstr("is the input"));
  EXPECT_THAT(tool({"tracerpt", "-y", "-o", "t.etl", "t.bin"}).err,
              HasSubstr("will not replace one"));
  EXPECT_EQ(read_numbered({"t.etl"}).events, 5000U);
}

}  // namespace
