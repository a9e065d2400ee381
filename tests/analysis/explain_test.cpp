#include <evtrace/session.hpp>
#include <filesystem>

#include "harness.hpp"
#include "scripted_trace.hpp"
#include "span_events.hpp"

namespace {
using namespace harness;

std::string explained(const std::string& filter, words arguments = {"--slowest", "Request"}) {
  arguments.insert(arguments.begin(), {"explain", "t.etl", "--json"});
  return jq(filter, tool_output(arguments));
}

/// Requests of 1 ms, one of which takes from 5000 to 5120, and a poll that always takes long.
scripted_trace with_a_slow_request() {
  scripted_trace trace;
  for (int time = 10; time < 10'000; time += 200) trace.span(time + 130, time + 131, "Request");
  trace.span(5000, 5120, "Request");
  for (int time = 0; time < 10'000; time += 500)
    trace.span(time + 250, time + 749, "Poll", {.thread = 2});
  return trace;
}

TEST(Explain, TheExamplesCompactionIsNamedBeforeItsPoll) {
  tool_output({"record", "-o", "t.etl", "--", "stall"});
  EXPECT_EQ(explained(".meanwhile[0] | [.name, .fields.files, .reason]"),
            R"(["Compact",240,"slower_than_usual"])");
  EXPECT_EQ(explained(".meanwhile[-1] | [.name, .reason]"), R"(["Poll","usual"])");
  EXPECT_EQ(explained("[.children[] | select(.critical).name], .counters[0].name"),
            "[\"Lookup\"]\nwaiting");
  EXPECT_THAT(tool_output({"explain", "t.etl", "--slowest", "Store/Req*"}),
              testing::AllOf(HasSubstr("was kept waiting"), HasSubstr("coincidence in time"),
                             HasSubstr("of Store/Lookup, from")));
}

TEST(Explain, RandomTreesAcrossThreadsAndProcessesComeBack) {
  for (int seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    write("written", tool_output({"record", "-o", "t.etl", "--overwrite", "--", "random_tree",
                                  std::to_string(seed)}));
    const words root{"--slowest", "Node"};
    write("found", explained(R"jq(recurse(.children[]) | .fields.path as $above |
                                  .children[] | "\($above) \(.fields.path)")jq",
                             root) +
                       "\n");
    EXPECT_EQ(shell_output("sort found"), shell_output("sort written"));
    EXPECT_EQ(explained(R"jq([recurse(.children[]) | [.events[].fields.path] == [.fields.path] and
                              .self_ns >= 0 and .self_ns <= .duration_ns] | unique)jq",
                        root),
              "[true]");
  }
}

TEST(Explain, OwnTimeLeavesOutChildrenAndThePathFollowsTheOneThatWasAwaited) {
  scripted_trace trace;
  trace.span(0, 100, "Request", {.activity = 1});
  trace.span(10, 30, "Quick", {.thread = 2, .activity = 2, .parent = 1});
  trace.span(10, 90, "Slow", {.thread = 3, .activity = 3, .parent = 1, .process = 2});
  trace.span(20, 80, "Disk", {.thread = 3, .activity = 3, .process = 2});
  trace.save();
  EXPECT_EQ(explained("recurse(.children[]) | [.name, .self_ns / 1e6, .critical]"),
            R"(["Request",20,true]
["Quick",20,false]
["Slow",20,true]
["Disk",60,true])");
  EXPECT_EQ(explained(".slow_part.duration_ns / 1e6"), "60");
}

TEST(Explain, AChildLeadsUpToItsRequestWithCommandsThatWork) {
  scripted_trace trace;
  trace.span(0, 100, "Request");
  trace.span(10, 90, "Query");
  trace.span(20, 30, "Disk");
  trace.span(200, 900, "Request");
  trace.save();
  EXPECT_EQ(explained("[.ancestors[].name]", {"--slowest", "Disk"}), R"(["Query","Request"])");
  EXPECT_EQ(
      shell_output("evtrace explain t.etl --slowest Disk | grep -o 'evtrace explain.*' | bash | "
                   "grep -o '^App/[A-Za-z]* took [0-9.]*'"),
      "App/Query took 80.00\nApp/Request took 100.00\n");
}

TEST(Explain, ARequestIsFollowedAcrossFilesAlsoWhereTheOtherClockIsBehind) {
  scripted_trace front;
  front.span(100, 200, "Request", {.activity = 1, .parent = 9});
  front.save("t.etl");
  scripted_trace back;
  back.span(120, 180, "Query", {.activity = 2, .parent = 1});
  back.span(20, 25, "Early", {.activity = 3, .parent = 1});
  back.save("back.etl");
  EXPECT_EQ(explained("[.children[].name]", {"back.etl", "--slowest", "Request"}),
            R"(["Early","Query"])");
  EXPECT_EQ(explained("[.children[].name]", {"back.etl", "--activity", scripted_activity(1)}),
            R"(["Early","Query"])");
}

TEST(Explain, AJobThatRanOnlyOnceComesBeforeThePoll) {
  scripted_trace trace = with_a_slow_request();
  trace.span(4995, 5119, "Checkpoint", {.thread = 3});
  trace.save();
  EXPECT_EQ(explained("[.meanwhile[] | [.name, .reason]]"),
            R"([["Checkpoint","rare"],["Poll","usual"]])");
}

TEST(Explain, TheHolderComesBeforeThoseThatWaitedWithTheRequest) {
  scripted_trace trace = with_a_slow_request();
  for (int time = 0; time < 4000; time += 100) {
    trace.span(time, time + 30, "Flush", {.thread = 3});
    trace.span(time, time + 0.01, "Stats", {.thread = 4});
  }
  trace.span(4990, 5119, "Flush", {.thread = 3});
  trace.span(5001, 5120, "Stats", {.thread = 4});
  trace.span(5002, 5121, "Request", {.thread = 5});
  trace.save();
  EXPECT_EQ(explained(".meanwhile[0].name"), "Flush");
}

TEST(Explain, AJobThatHeldTheLockForOnlyAPartOfItsTimeComesBeforeTheWaiters) {
  scripted_trace trace = with_a_slow_request();
  trace.span(4850, 5270, "Backup", {.thread = 3});
  trace.span(4999.9, 5119, "Request", {.thread = 4});
  trace.span(5001, 5120, "Request", {.thread = 5});
  trace.save();
  EXPECT_EQ(
      explained("[.meanwhile[] | [.name, .reason]]"),
      R"([["Backup","rare"],["Request","waited_too"],["Request","waited_too"],["Poll","usual"]])");
}

TEST(Explain, OfTwoUnusualJobsTheOneThatEndsWithTheStallComesFirst) {
  scripted_trace trace = with_a_slow_request();
  for (int time = 0; time < 4000; time += 100) {
    trace.span(time, time + 25, "Upload", {.thread = 3});
    trace.span(time, time + 1, "Flush", {.thread = 4});
  }
  trace.span(4995, 5255, "Upload", {.thread = 3});
  trace.span(4997, 5119, "Flush", {.thread = 4});
  trace.save();
  EXPECT_EQ(explained("[.meanwhile[].name]"), R"(["Flush","Upload","Poll"])");
}

TEST(Explain, InAQueueTheJobThatBlockedTheWorkerComesFirst) {
  scripted_trace trace;
  const auto serve = [&](std::uint32_t number, double asked, double taken, double done) {
    trace.span(asked, done, "Request", {.activity = number, .parent = 9999});
    trace.span(taken, done, "Handle", {.thread = 2, .activity = 5000 + number, .parent = number});
  };
  for (std::uint32_t i = 1; i < 100; ++i) serve(i, 10 * i, 10 * i, 10 * i + 1);
  serve(100, 1000, 1000, 1100);
  for (std::uint32_t i = 1; i < 20; ++i) serve(100 + i, 1000 + 0.5 * i, 1099 + i, 1100 + i);
  trace.save();
  EXPECT_EQ(explained(".meanwhile[0] | [.name, .duration_ns / 1e6]"), R"(["Handle",100])");
}

TEST(Explain, FellowWaitersAreNoCauseWhenEverTheyBeganAndWhateverIsAroundThem) {
  scripted_trace trace = with_a_slow_request();
  trace.span(4999, 5118, "Request", {.thread = 5});
  trace.span(5001, 5120, "Request", {.thread = 6});
  trace.span(4998, 5119, "Batch", {.thread = 7});
  trace.span(4999, 5118, "Request", {.thread = 7});
  trace.save();
  EXPECT_EQ(explained("[.meanwhile[] | [.name, .reason]] | unique"),
            R"([["Batch","waited_too"],["Poll","usual"],["Request","waited_too"]])");
  EXPECT_THAT(tool_output({"explain", "t.etl", "--slowest", "Request"}),
              HasSubstr("No span stands out"));
}

TEST(Explain, AJobThatBeganLongAfterTheStallIsNoCause) {
  scripted_trace trace = with_a_slow_request();
  trace.span(5060, 5120, "Backup", {.thread = 3});
  trace.save();
  EXPECT_EQ(explained("[.meanwhile[].reason] | unique"), R"(["usual"])");
  EXPECT_THAT(tool_output({"explain", "t.etl", "--slowest", "Request"}),
              testing::AllOf(HasSubstr("too late to be the cause"), HasSubstr("No span stands")));
}

TEST(Explain, ACauseMayBeginAfterTheUsualWorkButNotAfterTheStall) {
  scripted_trace trace;
  for (int time = 0; time < 5000; time += 250) trace.span(time, time + 200, "Request");
  trace.span(5000, 5250, "Request");
  trace.span(5185, 5249, "Compact", {.thread = 2});
  trace.save();
  EXPECT_EQ(explained(".meanwhile[0] | [.name, .reason]"), R"(["Compact","rare"])");
  trace = with_a_slow_request();
  trace.span(5004, 5120, "Admin", {.thread = 3});
  trace.save();
  EXPECT_EQ(explained("[.meanwhile[].reason] | unique"), R"(["usual"])");
}

TEST(Explain, AHolderThatNeverEndsIsACauseAndAMainLoopIsNot) {
  scripted_trace trace;
  trace.start(0, "Loop", {.thread = 3});
  for (int time = 1; time < 40; time += 2) trace.span(time, time + 1, "Request");
  trace.start(49.9, "Compact", {.thread = 2});
  trace.start(50, "Request", {.activity = 1, .parent = 2});
  trace.event(450, "Last");
  trace.save();
  EXPECT_EQ(explained("[.meanwhile[] | [.name, .reason]]"),
            R"([["Compact","rare"],["Loop","usual"]])");
}

TEST(Explain, ItSaysHowMuchOfTheSlowPartNoChildCovers) {
  scripted_trace trace;
  trace.span(0, 100, "Request");
  trace.span(45, 55, "Query");
  trace.save();
  EXPECT_THAT(tool_output({"explain", "t.etl", "--slowest", "Request"}),
              HasSubstr("100.00 ms of App/Request, from +0 ns. No child covers 90.00 ms of it."));
}

TEST(Explain, AStartFromWindowsHangsOnlyIfItHasAnActivityOfItsOwn) {
  scripted_trace trace = with_a_slow_request();
  trace.start(6000, "Request", {.thread = 6});
  trace.save();
  EXPECT_EQ(explained("[.duration_ns, .open_for_longer.tid]"), "[120000000,6]");
  EXPECT_THAT(tool_output({"explain", "t.etl", "--slowest", "Request"}),
              testing::StartsWith("A slower App/Request may hang"));
  EXPECT_THAT(tool({"spans", "t.etl", "--name", "Request", "--top", "1"}).err,
              HasSubstr("never finished"));
  trace.start(7000, "Request", {.thread = 7, .activity = 1, .parent = 2});
  trace.save();
  EXPECT_EQ(explained("[.tid, .age_ns]"), "[7,3249000000]");
  EXPECT_THAT(tool_output({"report", "t.etl", "-o", "-"}),
              HasSubstr(R"("requests":[{"norm":"unfinished)"));
}

TEST(Explain, OwnTimeStaysRightWhenChildrenAreLeftOut) {
  scripted_trace trace;
  trace.span(0, 4000, "Request", {.activity = 1});
  trace.span(1, 3001, "Long", {.thread = 2, .activity = 2, .parent = 1});
  for (int time = 1; time < 3500; ++time) trace.span(time, time + 0.5, "Step", {.activity = 1});
  trace.save();
  EXPECT_EQ(explained(".self_ns"), "750500000");
  EXPECT_EQ(jq(".requests[0].rows[0].own",
               shell_output("evtrace report t.etl -o - | grep -o '{\"fileCount.*}'")),
            "750500000");
}

void leave_inside_a_scope(evtrace::async_span<spans::Db, spans::Step>& span) {
  EVTRACE_SCOPE(spans::Db);
  span.leave();
}

TEST(Explain, AScopeThatEndsOutsideItsActivityIsNotTakenForUnfinished) {
  evtrace::session session{{.path = "t.etl", .blocking = true}};
  session.enable<spans::Db>();
  auto outer = spans::Db::start_async(spans::Step{});
  outer.enter();
  leave_inside_a_scope(outer);
  for (int i = 0; i < 10'000; ++i) spans::Db::write(spans::Note{i});
  outer.enter();
  spans::Db::start(spans::Get{"key"}).stop();
  outer.stop();
  session.stop();
  EXPECT_EQ(explained("[.ancestors[], .meanwhile[] | .name]", {"--slowest", "Get"}), R"(["Step"])");
}

TEST(Explain, ManyShortJobsInARowAreNamedAsABurst) {
  scripted_trace trace = with_a_slow_request();
  for (int time = 0; time < 4000; time += 400) trace.span(time, time + 2, "Evict", {.thread = 3});
  for (int time = 5000; time < 5120; time += 2)
    trace.span(time, time + 1.9, "Evict", {.thread = 3});
  trace.save();
  EXPECT_EQ(explained(".meanwhile[0] | [.name, .reason]"), R"(["Evict","burst"])");
}

TEST(Explain, ABurstFillsTheRequestFromItsBeginningAndIsUnusual) {
  const auto explained_with = [](scripted_trace trace, int from, int to) {
    for (int time = from; time < to; time += 2) {
      for (const std::uint32_t thread : {3U, 4U, 5U, 6U})
        trace.span(time, time + 2, "Evict", {.thread = thread});
    }
    trace.save();
    return tool_output({"explain", "t.etl", "--slowest", "Request"});
  };
  EXPECT_THAT(explained_with(with_a_slow_request(), 5000, 5060), HasSubstr("filled 50% of the"));
  EXPECT_THAT(explained_with(with_a_slow_request(), 5000, 5024), Not(HasSubstr("burst")));
  EXPECT_THAT(explained_with(with_a_slow_request(), 5060, 5120), Not(HasSubstr("burst")));
  scripted_trace alone;
  alone.span(0, 120, "Request");
  EXPECT_THAT(explained_with(alone, 0, 120), Not(HasSubstr("burst")));
}

TEST(Explain, ASpanThatNeverEndedIsASuspectAndHasNoDuration) {
  scripted_trace trace = with_a_slow_request();
  trace.start(9900, "Backup", {.thread = 3});
  trace.start(9950, "Stuck");
  trace.save();
  EXPECT_EQ(explained("[.duration_ns, .state, .meanwhile[0].name]", {"--slowest", "Stuck"}),
            R"([null,"unfinished","Backup"])");
}

TEST(Explain, FellowWaitersDoNotCrowdOutTheRest) {
  scripted_trace trace = with_a_slow_request();
  trace.span(5000.5, 5119, "Lookup");
  for (std::uint32_t thread = 10; thread < 30; ++thread) {
    trace.span(5001, 5120, "Request", {.thread = thread});
    trace.span(5002, 5119, "Lookup", {.thread = thread});
  }
  trace.save();
  EXPECT_EQ(explained("[(.meanwhile | length), (.meanwhile | unique_by(.tid) | length)]"), "[3,3]");
}

TEST(Explain, FarIntoATraceItKnowsWhatBeganLongBeforeAndEndsLongAfter) {
  evtrace::session session{{.path = "t.etl", .blocking = true}};
  session.enable<spans::Db>();
  const auto pass_time = [] {
    for (int i = 0; i < 20'000; ++i) {
      EVTRACE_SPAN(spans::Db, info, "Other");
    }
  };
  EVTRACE_COUNTER(spans::Db, "first", 1);
  pass_time();
  auto beside = spans::Db::start_async(spans::Get{"beside"});
  {
    const auto around = spans::Db::start(spans::Get{"around"});
    pass_time();
    auto request = spans::Db::start_async(spans::Step{});
    const evtrace::guid id = request.id();
    request.stop();
    pass_time();
    const evtrace::activity_scope again{id};
    const auto late = spans::Db::start(spans::Get{"late"});
  }
  beside.stop({7});
  session.stop();
  EXPECT_EQ(explained("[.ancestors[], .children[], .meanwhile[] | [.fields.key, .state]], "
                      ".meanwhile[0].result.status",
                      {"--slowest", "Step"}),
            R"([["around","whole"],["late","whole"],["beside","whole"]])"
            "\n7");
}

TEST(Explain, ALargeOrDeepTreeIsCutAndSaysSo) {
  scripted_trace trace;
  trace.span(0, 2000, "Request");
  for (int time = 1; time < 1000; ++time) trace.span(time, time + 0.5, "Step");
  for (int depth = 0; depth < 300; ++depth) trace.span(1000 + depth, 1999 - depth, "Deep");
  trace.save();
  const std::string text = tool_output({"explain", "t.etl", "--slowest", "Request"});
  EXPECT_THAT(text, HasSubstr("... 999 more spans"));
  EXPECT_LT(std::ranges::count(text, '\n'), 130);
  EXPECT_THAT(tool_output({"explain", "t.etl", "--slowest", "Request", "--json"}),
              HasSubstr(R"("children_left_out":200)"));
}

TEST(Explain, AWrongNameGetsTheNearestAndAMissingChoiceIsAMistakeOfUsage) {
  with_a_slow_request().save();
  const outcome wrong = tool({"explain", "t.etl", "--slowest", "Reqest"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.err, testing::AllOf(HasSubstr("'Reqest'"), HasSubstr("App/Request")));
  EXPECT_EQ(tool({"explain", "t.etl"}).status, 2);
  EXPECT_THAT(tool({"explain", "t.etl", "--activity", scripted_activity(9)}).err,
              HasSubstr("no event is in that activity"));
}

TEST(Explain, DamageGivesAllThatIsWholeAndStatusThreeInEachCommand) {
  with_a_slow_request().save();
  std::filesystem::resize_file("t.etl", std::filesystem::file_size("t.etl") - 5000);
  for (const char* command :
       {"explain --slowest Request", "spans --top 1", "summary", "report -o -",
        "sql --query 'SELECT max(duration_ns) FROM spans GROUP BY name'"}) {
    const outcome result = shell(std::string{"evtrace "} + command + " t.etl");
    EXPECT_EQ(result.status, 3) << command;
    EXPECT_THAT(result.out, testing::ContainsRegex("120\\.00 ms|120000000|499\\.00 ms")) << command;
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << command << result.err;
  }
  EXPECT_EQ(tool({"explain", "t.etl", "--slowest", "InTheLostPart"}).status, 3);
}

}  // namespace
