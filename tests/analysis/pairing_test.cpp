#include <evtrace/session.hpp>
#include <thread>

#include "decoder/pipeline/trace_reading.hpp"
#include "decoder/resolve/event_stream.hpp"
#include "decoder/sources/file_source.hpp"
#include "decoder/sources/live_source.hpp"
#include "harness.hpp"
#include "passes.hpp"
#include "scripted_trace.hpp"
#include "span_events.hpp"

namespace {
using namespace harness;

/// "name milliseconds", or the state in place of the time, in the order in which they end.
std::string pairs_in(words arguments = {"t.etl"}) {
  arguments.insert(arguments.begin(), {"spans", "--json"});
  return jq(R"jq("\(.name) \(if .duration_ns then .duration_ns / 1e6 else .state end)")jq",
            tool_output(arguments));
}

std::string states_in(const words& files) {
  words arguments{"sql", "--csv", "--query",
                  "SELECT DISTINCT name, state, duration_ns IS NULL FROM spans ORDER BY 1, 2"};
  arguments.insert(arguments.end(), files.begin(), files.end());
  std::string rows = tool_output(arguments);
  std::erase(rows, '\r');
  return rows.substr(rows.find('\n') + 1);
}

TEST(Pairing, NestedSpansOfOneKindPairFromTheInside) {
  scripted_trace trace;
  trace.span(1, 10, "Load");
  trace.span(2, 4, "Load");
  trace.stop(11, "Load");
  trace.save();
  EXPECT_EQ(pairs_in(), "Load 2\nLoad 9\nLoad start_missing");
}

TEST(Pairing, WithoutAnActivityASpanStaysOnItsThreadAndKeepsItsName) {
  scripted_trace trace;
  trace.span(1, 9, "Load");
  trace.stop(2, "Load", {.thread = 2});
  trace.stop(3, "Load", {.process = 2});
  trace.stop(4, "Load", {.activity = 7});
  trace.stop(5, "Save");
  trace.save();
  EXPECT_EQ(
      pairs_in(),
      "Load start_missing\nLoad start_missing\nLoad start_missing\nSave start_missing\nLoad 8");
}

TEST(Pairing, TwoThreadsInOneActivityKeepTheirOwnStarts) {
  scripted_trace trace;
  trace.span(0, 100, "Work", {.thread = 1, .activity = 7});
  trace.span(90, 190, "Work", {.thread = 2, .activity = 7});
  trace.save();
  EXPECT_EQ(pairs_in(), "Work 100\nWork 100");
  EXPECT_EQ(
      jq(".spans[0] | [.median_ns, .longest_ns]", tool_output({"summary", "t.etl", "--json"})),
      "[100000000,100000000]");
  EXPECT_EQ(jq("[.traceEvents[].dur | values + 0]",
               tool_output({"decode", "t.etl", "--format", "perfetto"})),
            "[100000,100000]");
}

TEST(Pairing, AStopOnAnotherThreadPrefersAStartOfItsOwnProcess) {
  scripted_trace trace;
  trace.start(0, "Work", {.thread = 1, .activity = 7, .process = 1});
  trace.start(5, "Work", {.thread = 2, .activity = 7, .process = 2});
  trace.stop(20, "Work", {.thread = 3, .activity = 7, .process = 1});
  trace.stop(50, "Work", {.thread = 4, .activity = 7, .process = 3});
  trace.save();
  EXPECT_EQ(pairs_in(), "Work 20\nWork 45");
}

TEST(Pairing, TimeFiltersSelectTheSpansThatOverlapWithTheirTrueDurations) {
  scripted_trace trace;
  trace.span(1, 1001, "Request");
  trace.span(2, 100, "Early", {.thread = 2});
  trace.span(800, 900, "Late", {.thread = 2});
  trace.save();
  EXPECT_EQ(pairs_in({"t.etl", "--from", "0.3s", "--to", "0.7s"}), "Request 1000");
  EXPECT_EQ(pairs_in({"t.etl", "--to", "0.5s"}), "Early 98\nRequest 1000");
  const std::string summary = tool_output({"summary", "t.etl", "--from", "0.3s", "--to", "0.7s"});
  EXPECT_THAT(summary, testing::AllOf(HasSubstr("1.000 s  App/Request"), Not(HasSubstr("Unfin"))));
  EXPECT_EQ(jq("[.traceEvents[].dur | values + 0]",
               tool_output(
                   {"decode", "t.etl", "--format", "perfetto", "--from", "0.3s", "--to", "0.7s"})),
            "[1000000]");
}

TEST(Pairing, UnrelatedTracesPairOnlyThroughAnActivity) {
  scripted_trace first;
  first.start(1, "Plain");
  first.start(2, "Shared", {.activity = 7});
  first.save("a.etl");
  scripted_trace second;
  second.stop(5, "Shared", {.activity = 7});
  second.stop(6, "Plain");
  second.save("b.etl");
  EXPECT_EQ(pairs_in({"a.etl", "b.etl"}), "Shared 3\nPlain start_missing\nPlain unfinished");
}

TEST(Pairing, TheEventFilterTakesAPairByTheNameThatTheSummaryPrints) {
  run_output({"server", "5", "t.etl"});
  for (const char* name : {"Request", "Example-Server/Request"}) {
    EXPECT_EQ(jq("[.spans[] | [.name, .count]]",
                 tool_output({"summary", "t.etl", "--json", "--event", name})),
              R"([["Request",5]])");
  }
}

void write_notes(int count) {
  for (int i = 0; i < count; ++i) spans::Db::write(spans::Note{i});
}

TEST(Pairing, TheFilesOfASeriesAreOneRecordingUnlessOneIsMissing) {
  evtrace::session session{{.path = "t.etl", .blocking = true, .rotate_size = 1 << 20}};
  session.enable<Passes>();
  session.enable<spans::Db>();
  Passes::write(PassStart{});
  write_notes(40'000);
  Passes::write(PassStop{});
  session.stop();
  words files = traces_in();
  ASSERT_GE(files.size(), 3U);
  std::ranges::reverse(files);
  EXPECT_EQ(states_in(files), "Pass,whole,0\n");
  files.erase(files.begin() + 1);
  EXPECT_EQ(states_in(files), "Pass,start_missing,1\nPass,stop_missing,1\n");
}

TEST(Pairing, APairAcrossAMissingFileIsNotTimed) {
  evtrace::session session{{.path = "t.etl", .blocking = true, .rotate_size = 1 << 20}};
  session.enable<Passes>();
  session.enable<spans::Db>();
  const evtrace::activity_scope shared;
  for (int round = 0; round < 2; ++round) {
    Passes::write(PassStart{});
    write_notes(30'000);
    Passes::write(PassStop{});
  }
  session.stop();
  const words files = traces_in();
  EXPECT_EQ(states_in({files.front(), files.back()}), "Pass,uncertain,1\n");
  EXPECT_THAT(shell_output("evtrace summary *.etl | grep -o 'evtrace explain.*' | bash"),
              HasSubstr("Passes/Pass took"));
}

TEST(Pairing, AnUnfinishedSpanEndsWithItsOwnRecording) {
  scripted_trace first;
  first.start(1, "Open");
  first.event(5, "Last");
  first.save("a.etl");
  scripted_trace second;
  second.span(1000, 1100, "Request");
  second.save("b.etl");
  EXPECT_EQ(pairs_in({"a.etl", "b.etl", "--slower-than", "10ms"}), "Request 100");
  EXPECT_EQ(pairs_in({"a.etl", "b.etl", "--from", "0.5s"}), "Request 100");
}

TEST(Pairing, ASeriesThatRotatesByTimeIsOneRecording) {
  evtrace::session session{
      {.path = "t.etl", .blocking = true, .rotate_period = std::chrono::seconds{1}}};
  session.enable<Passes>();
  session.enable<spans::Db>();
  Passes::write(PassStart{});
  wait_until([] {
    write_notes(1);
    return traces_in().size() >= 2;
  });
  Passes::write(PassStop{});
  session.stop();
  EXPECT_EQ(states_in(traces_in()), "Pass,whole,0\n");
}

TEST(Pairing, AStartThatIsInAnotherFileGivesNoDurationButARingKeepsIt) {
  evtrace::session ring{{.blocking = true, .ring_size = 1 << 20}};
  evtrace::session series{{.path = "part.etl", .blocking = true, .rotate_size = 4 << 20}};
  ring.enable<spans::Db>();
  series.enable<spans::Db>();
  {
    const auto old = spans::Db::start(spans::Get{"old"});
    write_notes(100'000);
    const auto recent = spans::Db::start(spans::Step{});
  }
  series.stop();
  const std::string last = traces_in().back();
  EXPECT_EQ(states_in({last}), "Get,start_missing,1\nStep,whole,0\n");
  EXPECT_THAT(tool_output({"explain", last, "--slowest", "Get"}),
              HasSubstr("Db/Get has no duration: its Start is not in the trace"));
  ring.snapshot("t.etl");
  EXPECT_EQ(states_in({"t.etl"}), "Get,whole,0\nStep,whole,0\n");
}

TEST(Pairing, ALossCastsDoubtOnAllButASpanWithAnActivityOfItsOwn) {
  evtrace::session session{{.path = "t.etl", .on_error = [](const std::string&) {}}};
  session.enable<Passes>();
  session.enable<spans::Db>();
  const auto open = spans::Db::start_async(spans::Get{"open"});
  Passes::write(PassStart{});
  {
    const auto own = spans::Db::start(spans::Step{});
    const std::string too_large(1 << 17, 'x');
    EVTRACE_EVENT(spans::Db, info, "Large", too_large);
    write_notes(1);
    session.flush();
  }
  Passes::write(PassStop{});
  session.stop();
  EXPECT_EQ(states_in({"t.etl"}), "Get,stop_missing,1\nPass,uncertain,1\nStep,whole,0\n");
  EXPECT_THAT(tool_output({"explain", "t.etl", "--slowest", "Step"}),
              testing::ContainsRegex("loss  at [^\n]*1 event was lost"));
}

// Each loss falls at another point of the collector's round.
TEST(Pairing, ALossIsNeverMarkedBeforeTheSpanThatItFellIn) {
  evtrace::session session{{.path = "t.etl", .on_error = [](const std::string&) {}}};
  session.enable<Passes>();
  constexpr int passes = 20'000;
  {
    const std::jthread rounds{[&](const std::stop_token& stop) {
      while (!stop.stop_requested()) session.flush();
    }};
    for (int i = 0; i < passes; ++i) {
      write_pass_with_a_loss();
      if (i % 4 == 0) std::this_thread::yield();
    }
  }
  session.stop();
  EXPECT_EQ(tool_output({"sql", "t.etl", "--csv", "--query",
                         "SELECT state, count(*) AS n FROM spans GROUP BY state"}),
            "state,n\r\nuncertain," + std::to_string(passes) + "\r\n");
}

void without_the_counter(const std::string& command) {
  shell_output(R"(echo hpet >source; rm -f t.etl; unshare -rm sh -ec '
    mount --bind source /sys/devices/system/clocksource/clocksource0/current_clocksource; )" +
               command + "'");
}

TEST(Pairing, ALossCastsDoubtOnASpanThatBeganOrEndedOnItsTick) {
  if (run(words_of("unshare -rm true")).status != 0) SKIP_FOR_LACK_OF("namespaces");
  for (const std::string step_ns : {"1000", "100000"}) {
    without_the_counter("coarse_clock losses " + step_ns);
    EXPECT_EQ(states_in({"t.etl"}), "Pass,uncertain,1\n") << step_ns;
  }
}

TEST(Pairing, EqualEventsOfOneTickInTwoFilesOfASeriesAllCountBesideACopy) {
  if (run(words_of("unshare -rm true")).status != 0) SKIP_FOR_LACK_OF("namespaces");
  without_the_counter("coarse_clock series 10000; cp t_000002.etl copy.etl");
  EXPECT_EQ(jq(".events", tool_output({"summary", ".", "--json"})), "60000");
}

TEST(Pairing, ARequestThatATriggerSavesKeepsItsOrderWithinOneTick) {
  if (run(words_of("unshare -rm true")).status != 0) SKIP_FOR_LACK_OF("namespaces");
  without_the_counter(
      "evtrace record --ring 1M --sample 4000000000 --snapshot-on level:error -- "
      "coarse_clock failure 1000000");
  EXPECT_EQ(jq(".event", tool_output(words_of("decode record-level_000001.etl --json -p Passes"))),
            "OrderStart\nFailed\nAfter\nOrderStop");
}

/// Opens 75 MiB of spans, and then stops them, the latest first.
void record_large_open_spans() {
  evtrace::session session{{.path = "t.etl", .blocking = true, .compress = true}};
  session.enable<spans::Db>();
  std::vector<evtrace::async_span<spans::Db, spans::Get>> open(1300);
  for (std::size_t i = 0; i < open.size(); ++i)
    open[i] = spans::Db::start_async(spans::Get{std::to_string(i) + std::string(60'000, 'k')});
  while (!open.empty()) open.pop_back();
  session.stop();
}

struct state_changes final : evtrace::decode::event_consumer<state_changes> {
  state_changes() : event_consumer{{.spans = true, .starts = true}} {}

  void on_span(const evtrace::decode::tracked_span& ended) final {
    if (states.empty() || states.back() != state_name(ended.state))
      states.push_back(state_name(ended.state));
  }

  std::vector<std::string_view> states;
};

TEST(Pairing, OnlyALiveSessionGivesUpItsOldestSpans) {
  using namespace evtrace::decode;
  record_large_open_spans();
  const auto ignore = [](const std::string&) {};
  file_source source{{"t.etl"}, ignore};
  event_stream events{source, {}, {ignore, ignore}};
  state_changes seen;
  trace_reading{events, live_source{{}}}.run({&seen});
  EXPECT_THAT(seen.states, ElementsAre("given_up", "whole", "start_missing"));
}

TEST(Pairing, NoSpanOfAFileIsGivenUpThoughTheOpenOnesOutgrowTheMemory) {
  record_large_open_spans();
  EXPECT_EQ(jq("[.state, .fields.key[:2], (.fields.key | length)]",
               tool_output({"spans", "t.etl", "--json", "--top", "1"})),
            R"(["whole","0k",60001])");
  EXPECT_EQ(states_in({"t.etl"}), "Get,whole,0\n");
  EXPECT_THAT(shell("TMPDIR=missing evtrace spans t.etl --top 1").err, HasSubstr("set TMPDIR"));
}

TEST(Pairing, HoldsAtAnyDepthAndWhateverLiesOnTop) {
  constexpr int depth = 10'000;
  scripted_trace trace;
  for (int i = 0; i < depth; ++i) {
    // The outer kind ends first, and from another thread, so each Start lies below all the inner.
    trace.start(i, "Outer", {.activity = 7});
    trace.start(depth + i, "Inner", {.activity = 7});
    trace.stop(2 * depth + i, "Outer", {.thread = 2, .activity = 7});
    trace.stop(3 * depth + i, "Inner", {.activity = 7});
  }
  trace.save();
  EXPECT_EQ(jq("[.unpaired, (.spans[] | .count, .longest_ns / 1e6)]",
               tool_output({"summary", "t.etl", "--json"})),
            "[0,10000,29999,10000,29999]");
}

TEST(Pairing, TheEndsOfATraceLoggingActivityMayHaveDifferentNames) {
  scripted_trace trace;
  trace.start(1, "Opening", {.activity = 7});
  trace.stop(4, "Opened", {.thread = 2, .activity = 7});
  // Without an activity nothing ties them, and a name with Starts of its own takes no other's.
  trace.start(5, "Closing");
  trace.stop(6, "Closed");
  trace.span(7, 8, "Load", {.activity = 8});
  trace.start(9, "Opening", {.activity = 9});
  trace.stop(10, "Load", {.activity = 9});
  trace.stop(14, "Opened", {.activity = 9});
  trace.save();
  EXPECT_EQ(pairs_in(),
            "Opening 3\nClosed start_missing\nLoad 1\nLoad start_missing\nOpening 5\n"
            "Closing unfinished");
}

}  // namespace
