#include <evtrace/session.hpp>
#include <filesystem>
#include <thread>

#include "harness.hpp"
#include "span_events.hpp"

namespace hangs {
namespace {
using namespace harness;
using namespace std::chrono_literals;

std::string slowest_in(const std::string& trace, const std::string& filter) {
  return jq(filter, tool_output({"explain", trace, "--slowest", "*", "--json"}));
}

void expect_the_hang_to_be_slowest(const std::string& trace) {
  SCOPED_TRACE(trace);
  const char* const hang = R"(.fields.key == "hang" and .age_ns >= 2e8 and .duration_ns == null)";
  EXPECT_EQ(slowest_in(trace, hang), "true");
  EXPECT_EQ(jq(hang, tool_output({"spans", trace, "--top", "1", "--json"})), "true");
  EXPECT_EQ(jq(hang, tool_output({"spans", trace, "--slower-than", "199ms", "--json"})), "true");
  const char* const ages = "SELECT count(age_ns) = 1 AND max(age_ns) >= 2e8 AS ok FROM spans";
  EXPECT_EQ(jq(".ok", tool_output({"sql", trace, "--query", ages, "--json"})), "1");
  // No event lies in this time, but the span does.
  const std::string start = slowest_in(trace, ".start_ns + 1e8 | tostring");
  EXPECT_EQ(jq(hang, tool_output({"spans", trace, "--from", start, "--json"})), "true");
  EXPECT_EQ(tool_output({"spans", trace, "--from", "3600s", "--json"}), "");
}

TEST(Hangs, AgeUntilTheSnapshotTheFlushOrTheStop) {
  evtrace::session ring{{.ring_size = 1 << 20}};
  evtrace::session file{{.path = "t.etl"}};
  ring.enable<spans::Db>();
  file.enable<spans::Db>();
  spans::Db::start(spans::Get{"quick"}).stop();
  const auto hang = spans::Db::start(spans::Get{"hang"});
  file.flush();
  std::this_thread::sleep_for(201ms);
  ring.snapshot("snapshot.etl");
  file.flush();
  std::filesystem::copy_file("t.etl", "flushed.etl");
  file.stop();
  for (const char* trace : {"snapshot.etl", "flushed.etl", "t.etl"})
    expect_the_hang_to_be_slowest(trace);
}

TEST(Hangs, AreNotMadeOfASpanThatItsProcessLeftByExit) {
  tool_output(words_of("start s -o t.etl"));
  run_output({"odd_writer", "exit-in-span"});
  wait_until([] {
    tool_output({"flush", "s"});
    return !own_records("t.etl", "ProcessExited").empty();
  });
  const std::string age = slowest_in("t.etl", "[.state, .age_ns]");
  EXPECT_THAT(age, HasSubstr("unfinished"));
  EXPECT_THAT(tool_output({"spans", "t.etl"}), HasSubstr("when its process exited"));
  tool_output({"stop", "s"});
  EXPECT_EQ(slowest_in("t.etl", "[.state, .age_ns]"), age);
  expect_valid("t.etl");
}

TEST(Hangs, AreNotMadeOfASpanWhoseStopACutOrAFullFileLacks) {
  evtrace::session whole{{.path = "cut.etl", .blocking = true}};
  evtrace::session limited{{.path = "full.etl", .blocking = true, .max_size = 1 << 20}};
  whole.enable<spans::Db>();
  limited.enable<spans::Db>();
  {
    const auto all = spans::Db::start(spans::Step{});
    for (int i = 0; i < 20'000; ++i) spans::Db::write(spans::Note{i});
  }
  whole.stop();
  limited.stop();
  std::filesystem::resize_file("cut.etl", 1 << 20);
  for (const char* trace : {"cut.etl", "full.etl"})
    EXPECT_EQ(jq(".state", tool({"spans", trace, "--json"}).out), "stop_missing") << trace;
}

}  // namespace
}  // namespace hangs
