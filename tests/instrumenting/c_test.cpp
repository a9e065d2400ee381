#include <csignal>
#include <evtrace/decoder.hpp>
#include <utility>

#include "shape.hpp"

namespace {
using namespace harness;

TEST(InC, StatementsReadAsPrintfPrintsThemAndHaveTheirPlace) {
  const std::string printed = tool_output({"record", "-o", "t.etl", "--", "c_writer"});
  expect_valid("t.etl");
  EXPECT_EQ(query_events("t.etl", "Texts", ".message") + "\n", printed);
  EXPECT_EQ(query_events("t.etl", "Texts",
                         R"(.[0] | [(.event | test("^c_writer.c:[1-9]")), .function])", true),
            R"([true,"write_texts"])");
}

TEST(InC, SpansHaveFieldsAndActivitiesAndAreListedAndChosenByName) {
  const std::string program = built("tests/c_writer");
  tool_output({"record", "-o", "t.etl", "--", "c_writer"});
  EXPECT_THAT(shape_of("t.etl"),
              testing::EndsWith("GetStart:4 StepStart:5<4 JobStart:6<5 StepStop:5 GetStop:4 "
                                "inside:6 JobStop:6 outside:0"));
  EXPECT_EQ(query_events("t.etl", "Db", ".[0] | [.provider_id, .fields]", true),
            R"(["c451aca3-50ae-4955-9723-38b9ae7d98c0",{"key":"k","size":4,"arg3":-1}])");
  EXPECT_THAT(tool_output({"providers", program}),
              testing::ContainsRegex(
                  "98c0}\n +span +Information +Get\n(.*\n)* +span +Verbose +Step\nOthers "));
  tool_output({"record", "-o", "some.etl", "--exclude-event", "Job,Step", "--", "c_writer"});
  EXPECT_THAT(shape_of("some.etl"), testing::EndsWith("GetStart:2 GetStop:2 inside:2 outside:0"));
}

TEST(InC, HasEventsCountersResultsAndLevelsFromRunTime) {
  tool_output({"record", "-o", "t.etl", "--", "c_writer"});
  EXPECT_EQ(query_events("t.etl", "Others", "[.level, .message // .event, .fields]"),
            R"([3,"Miss",{"key":"ke"}]
[4,"files",{"value":3}]
[2,"at 2",{"arg1":2}])");
  EXPECT_EQ(query_events("t.etl", "Db", R"(select(.event == "StepStop") | .fields.result)"),
            "-7\n-7");
  EXPECT_THAT(tool_output({"providers", built("tests/c_writer")}),
              testing::ContainsRegex("event +Warning +Miss\n +counter +Information +files\n"));
}

TEST(InC, SignalHandlersMayWriteAndACrashLosesNothing) {
  const outcome killed = tool({"record", "-o", "t.etl", "--blocking", "--", "c_writer", "crash"});
  EXPECT_EQ(killed.status, 128 + SIGKILL);
  // Each statement and Stop must be in the activity of the latest Start of its own name.
  std::map<std::string, evtrace::guid> started;
  long events = 0;
  for (const evtrace::trace_event& event : evtrace::trace_reader{"t.etl"}) {
    if (event.provider_name() != "Db") continue;
    ++events;
    const std::string name =
        (event.opcode() == 0 ? event.message() : std::string{event.name()}).substr(0, 4);
    if (event.opcode() == evtrace::opcode::start) {
      ASSERT_NE(std::exchange(started[name], event.activity()), event.activity());
      ASSERT_TRUE(name == "Hand" || !event.related_activity()) << events;
    }
    ASSERT_EQ(event.activity(), started[name]) << events;
  }
  EXPECT_EQ(std::to_string(events) + "\n", killed.out);
}

TEST(InC, StripSaysThatItsFormatsStay) {
  ASSERT_EQ(run({"cp", built("examples/in_c"), "app"}).status, 0);
  EXPECT_THAT(tool({"strip", "app", "--tmf", "formats"}).err, HasSubstr("stay in the binary"));
}

}  // namespace
