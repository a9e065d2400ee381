#include <evtrace/session.hpp>
#include <filesystem>
#include <thread>

#include "harness.hpp"
#include "test_events.hpp"

namespace {

using namespace harness;

TEST(OwnSession, KeepsARingAndSavesItWhenAskedAndAtItsStop) {
  evtrace::session session{{.path = "t.etl", .blocking = true, .ring_size = 1 << 20}};
  session.enable<Tests>();
  write_numbered(0, 50'000);
  const evtrace::session_report saved = session.snapshot("slow.etl");
  const numbered_trace first = read_numbered({"slow.etl"});
  EXPECT_TRUE(saved.ok() && first.overwritten != 0 && first.is_unbroken(0, 50'000 - first.events));
  EXPECT_EQ(saved.events, first.events);
  EXPECT_EQ(saved.bytes, std::filesystem::file_size("slow.etl"));
  EXPECT_THAT(run(words_of("writer self t.etl -- count 1")).err,
              HasSubstr("another trace session"));
  write_numbered(0, 10, 50'000);
  EXPECT_TRUE(session.stop().ok());
  EXPECT_EQ(read_numbered({"t.etl"}).numbers.at(0).back(), 50'009U);
  expect_valid("slow.etl");
}

TEST(Examples, TheFlightRecorderSavesItsSlowRequest) {
  EXPECT_EQ(run({"flight_recorder"}).status, 0);
  EXPECT_THAT(tool_output(words_of("decode slow.etl --format text")), HasSubstr("request 700\n"));
}

TEST(OwnSession, ReportsASnapshotThatCannotBeAndSettingsThatClash) {
  std::string told;
  const auto note = [&](const std::string& failure) { told = failure; };
  evtrace::session ring{{.on_error = note, .ring_size = 1 << 20}};
  EXPECT_THAT(ring.snapshot("missing/a.etl").error, HasSubstr("missing/a.etl: cannot create"));
  EXPECT_THAT(told, HasSubstr("missing/a.etl"));
  EXPECT_TRUE(ring.snapshot("a.etl").ok() && ring.stop().ok());
  EXPECT_THAT(ring.snapshot("b.etl").error, HasSubstr("not running"));
  EXPECT_THAT(evtrace::session({.path = "t.etl", .on_error = note}).snapshot("c.etl").error,
              HasSubstr("ring_size"));
  EXPECT_THAT(evtrace::session(
                  {.path = "u.etl", .on_error = note, .ring_size = 1 << 20, .max_size = 1 << 20})
                  .report()
                  .error,
              HasSubstr("only one of"));
  EXPECT_THAT(evtrace::session({.path = "u.etl", .on_error = note, .keep = 2}).report().error,
              HasSubstr("keep needs"));
  EXPECT_THAT(traces_in(), ElementsAre("a.etl", "t.etl"));
}

TEST(OwnSession, CountsEveryEventBeyondItsSizeLimit) {
  run_output(words_of("writer self t.etl small max 65536 -- count 30000"));
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_LE(std::filesystem::file_size("t.etl"), 65536U);
  EXPECT_TRUE(trace.is_unbroken(0) && trace.events + trace.lost_in_header == 30'000);
}

TEST(OwnSession, RotatesBySizeOrTimeAndKeepsTheNewest) {
  run_output(words_of("writer self t.etl small rotate 65536 keep 3 -- count 5000"));
  const numbered_trace trace = read_numbered(traces_in());
  EXPECT_TRUE(traces_in().size() == 3 && trace.is_unbroken(0, 5000 - trace.events));
  shell_output(
      "mkdir timed; (sleep 0.01; until grep -qs paused out; do sleep 0.01; done; sleep 0.002) | "
      "writer self timed/t.etl period 1 -- count 1 pause count 1 >out");
  EXPECT_EQ(traces_in("timed").size(), 2U);
}

TEST(Concurrency, SnapshotsOfARingThatIsOverwrittenMeanwhileAreWhole) {
  for (const bool compress : {false, true}) {
    evtrace::session session{{.buffer_size = 4096,
                              .buffer_count = 16,
                              .blocking = true,
                              .compress = compress,
                              .ring_size = 64 << 10}};
    session.enable<Tests>();
    write_numbered(0, 1);
    const std::jthread writer{[](const std::stop_token& stop) {
      for (std::uint64_t number = 1; !stop.stop_requested(); number += 100) {
        write_numbered(0, 100, number);
        std::this_thread::sleep_for(std::chrono::microseconds{50});
      }
    }};
    for (int i = 0; i < 20; ++i) {
      const evtrace::session_report saved = session.snapshot("t.etl");
      const numbered_trace trace = read_numbered({"t.etl"});
      ASSERT_TRUE(trace.events == saved.events && trace.torn == 0 &&
                  trace.is_unbroken(0, trace.overwritten));
    }
  }
}

}  // namespace
