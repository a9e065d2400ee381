#include <sys/wait.h>

#include <evtrace/manifest.hpp>
#include <evtrace/session.hpp>
#include <thread>

#include "shape.hpp"
#include "span_events.hpp"

namespace spans {
namespace {
using namespace harness;

struct Warming : evtrace::provider<Warming> {
  static constexpr evtrace::provider_info info{.name = "Warming"};
};

/// Twice, since a thread's first Start and Stop take another path than the later ones.
template <class Work>
void expect_shape(const std::string& shape, Work work,
                  evtrace::level most = evtrace::level::verbose) {
  for (const bool warm : {false, true}) {
    evtrace::session session{{.path = "t.etl", .overwrite = true}};
    session.enable<Db>(most);
    if (warm) {
      session.enable<Warming>();
      EVTRACE_SPAN(Warming, info, "Warm");
      // Has each site look at the filters.
      std::ignore = std::array{Db::enabled<Get>(), Db::enabled<Step>(), Db::enabled<Note>()};
    }
    work();
    EXPECT_EQ(evtrace::current_activity(), evtrace::guid{});
    EXPECT_TRUE(session.stop().ok());
    EXPECT_EQ(shape_of("t.etl"), shape);
  }
  expect_valid("t.etl");
}

TEST(Spans, GiveTheManifestEventSourcesStartAndStop) {
  const std::string manifest = evtrace::manifest_of<Db>();
  EXPECT_THAT(manifest,
              testing::ContainsRegex(
                  R"(value="1" [^>]*symbol="GetStart" [^>]*opcode="win:Start" task="Get")"));
  EXPECT_THAT(manifest, testing::ContainsRegex(
                            R"(value="2" [^>]*symbol="GetStop" opcode="win:Stop" task="Get")"));
}

TEST(Spans, NestAndGiveTheirActivityToWhatIsInside) {
  expect_shape("GetStart:1 Note:1 StepStart:2<1 inner:2 StepStop:2 Note:1 GetStop:1 Note:0", [] {
    auto get = Db::start(Get{"key"});
    Db::write(Note{});
    {
      const auto step = Db::start(Step{});
      EXPECT_EQ(step.id(), evtrace::current_activity());
      EVTRACE_FMT(Db, info, "inner");
    }
    Db::write(Note{});
    get.stop({404});
    Db::write(Note{});
  });
  EXPECT_EQ(query_events("t.etl", "Db", R"(select(.id < 3) | [.message, .fields])"),
            R"(["get key",{"key":"key"}])"
            "\n"
            R"([null,{"status":404,"ended":"normally"}])");
}

TEST(Spans, SayHowTheyEnded) {
  struct cleans_up {
    ~cleans_up() { const auto step = Db::start(Step{}); }
  };
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  const auto all_ways = [] {
    {
      const auto forgotten = Db::start(Get{});
    }
    auto twice = Db::start(Get{});
    twice.stop({1});
    twice.stop({2});
    try {
      const auto get = Db::start(Get{});
      EVTRACE_SPAN(Db, info, "Block");
      const auto job = Db::start_async(Step{});
      const cleans_up cleaner;
      throw std::runtime_error{"thrown"};
    } catch (const std::runtime_error&) {
      const auto handling = Db::start(Step{});
    }
  };
  all_ways();
  std::thread{all_ways}.join();
  session.stop();
  const std::string ends =
      "GetStop without_result\nGetStop normally\nStepStop normally\nStepStop by_exception\n"
      "BlockStop by_exception\nGetStop by_exception\nStepStop normally";
  EXPECT_EQ(
      query_events("t.etl", "Db", R"jq(select(.opcode == 2) | "\(.event) \(.fields.ended)")jq"),
      ends + "\n" + ends);
}

TEST(Spans, ThatAreNotRecordedHandTheirChildrenToTheirParent) {
  expect_shape(
      "GetStart:1 GetStart:2<1 GetStop:2 GetStart:3<1 GetStop:3 GetStop:1",
      [] {
        const auto get = Db::start(Get{});
        const auto step = Db::start(Step{});
        EXPECT_EQ(step.id(), get.id());
        Db::start(Get{}).stop();
        std::thread{[job = Db::start_async(Step{})] {
          const evtrace::activity_scope inside{job.id()};
          Db::start(Get{}).stop();
        }}.join();
      },
      evtrace::level::info);
}

TEST(Spans, ThatAreAsyncMoveAndChangeNoThreadsActivity) {
  expect_shape(
      "StepStart:1 GetStart:2<1 Note:1 GetStart:3<1 GetStop:2 Note:1 Note:3 GetStop:3 Note:0 "
      "StepStop:1",
      [] {
        const auto step = Db::start(Step{});
        evtrace::async_span<Db, Get> job;
        job = Db::start_async(Get{});
        Db::write(Note{});
        job = Db::start_async(Get{});
        Db::write(Note{});
        std::thread{[moved = std::move(job)]() mutable {
          {
            const evtrace::activity_scope inside{moved.id()};
            Db::write(Note{});
          }
          moved.stop({200});
          Db::write(Note{});
        }}.join();
      });
}

TEST(Spans, ThatAreAsyncCanBeEnteredBetweenTwoCallbacks) {
  expect_shape("GetStart:1 Note:1 Note:0 StepStart:2<1 StepStop:2 GetStop:1 Note:0", [] {
    std::map<int, evtrace::async_span<Db, Get>> running;
    (running[1] = Db::start_async(Get{})).enter();
    Db::write(Note{});
    running[1].leave();
    Db::write(Note{});
    running[1].enter();
    auto moved = std::move(running[1]);
    running.clear();
    Db::start(Step{}).stop();
    moved.stop({0});
    Db::write(Note{});
  });
}

TEST(Spans, WhoseStartIsTooLargeAreCountedAndLeaveTheRestToTheirParent) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>();
  {
    const auto step = Db::start(Step{});
    const auto get = Db::start(Get{std::string(70'000, 'x')});
    Db::write(Note{});
  }
  EXPECT_EQ(session.stop().lost.too_large, 1U);
  EXPECT_EQ(shape_of("t.etl"), "StepStart:1 Note:1 StepStop:1");
}

TEST(Spans, OfAChildOfForkAreItsOwn) {
  tool_output({"start", "s", "-o", "t.etl", "-p", "Db"});
  auto inherited = Db::start(Get{}, foreign_header);
  const pid_t child = fork();
  if (child == 0) {
    Db::start(Get{}, foreign_header).stop();
    inherited.stop();
    Db::write(Note{});
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  inherited.stop();
  tool_output({"stop", "s"});
  EXPECT_EQ(shape_of("t.etl"), "GetStart:2<1 GetStart:3<1 GetStop:3 Note:0 GetStop:2");
}

TEST(Spans, StopInJustTheSessionsThatHaveTheirStart) {
  const auto before_any = Db::start_async(Get{});
  tool_output({"start", "ends", "-o", "ends.etl", "-p", "Db"});
  tool_output({"start", "narrows", "-o", "narrows.etl", "-p", "Db"});
  {
    const auto step = Db::start(Step{});
    EVTRACE_SPAN(Db, verbose, "Block");
    tool_output({"stop", "ends"});
    tool_output({"start", "in-its-slot", "-o", "in-its-slot.etl", "-p", "Db"});
    tool_output({"update", "narrows", "-p", "Db::info", "--event", "Note"});
    Db::write(Note{});
    Db::start(Step{}).stop();
  }
  tool_output({"stop", "narrows"});
  tool_output({"stop", "in-its-slot"});
  EXPECT_EQ(shape_of("ends.etl"), "StepStart:1 BlockStart:2<1");
  EXPECT_EQ(shape_of("narrows.etl"), "StepStart:1 BlockStart:2<1 Note:2 BlockStop:2 StepStop:1");
  EXPECT_EQ(shape_of("in-its-slot.etl"), "Note:1 StepStart:2<1 StepStop:2");
}

TEST(Spans, ChangeTheActivityAlsoForASessionThatDoesNotRecordThem) {
  evtrace::session notes{{.path = "notes.etl"}};
  notes.enable<Db>(evtrace::level::info);
  evtrace::session all{{.path = "all.etl"}};
  all.enable<Db>();
  for (int i = 0; i < 3; ++i) {
    Db::start(Step{}).stop();
    auto step = Db::start(Step{});
    Db::write(Note{});
    step.stop();
    Db::write(Note{});
  }
  notes.stop();
  EXPECT_EQ(shape_of("notes.etl"), "Note:1 Note:0 Note:2 Note:0 Note:3 Note:0");
}

TEST(Spans, AreChosenWholeByAnyOfTheirNames) {
  const auto recorded_with = [](const std::string& option, const std::string& names) {
    tool_output({"start", "s", "-o", "t.etl", "--overwrite", "-p", "Db", option, names});
    Db::start(Get{}).stop();
    {
      EVTRACE_SPAN(Db, info, "Block");
    }
    tool_output({"stop", "s"});
    return shape_of("t.etl");
  };
  for (const char* name : {"Get", "GetStop", "2", "Db/get"}) {
    EXPECT_EQ(recorded_with("--event", name), "GetStart:1 GetStop:1") << name;
    EXPECT_EQ(recorded_with("--exclude-event", name), "BlockStart:1 BlockStop:1") << name;
  }
  EXPECT_EQ(recorded_with("--exclude-event", "Block"), "GetStart:1 GetStop:1");
}

void descend(int levels) {
  const auto step = Db::start(Step{});
  if (levels > 1) descend(levels - 1);
  EXPECT_EQ(evtrace::current_activity(), step.id());
}

TEST(Spans, NestDeeplyAndAcrossChunks) {
  evtrace::session session{{.path = "t.etl", .buffer_size = 4096, .blocking = true}};
  session.enable<Db>();
  for (int i = 0; i < 10; ++i) descend(200);
  EXPECT_TRUE(session.stop().ok());
  EXPECT_EQ(query_events("t.etl", "Db", R"(
      reduce .[] as $e ({open: [], pairs: 0};
        if $e.opcode == 1 and $e.related_activity == .open[-1] then .open += [$e.activity]
        elif $e.opcode == 2 and $e.activity == .open[-1] then .open |= .[:-1] | .pairs += 1
        else error("out of place") end) | .pairs)",
                         true),
            "2000");
}

TEST(Spans, HaveTheStackOfTheirStart) {
  tool_output({"record", "-o", "t.etl", "--stacks", "--", "one_line"});
  EXPECT_EQ(
      query_events(
          "t.etl", "Db",
          R"(map(select(.event == "GetStart" or .event == "Miss") | .stack | length > 1) | unique)",
          true),
      "[true]");
}

}  // namespace
}  // namespace spans
