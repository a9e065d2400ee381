#include <evtrace/session.hpp>

#include "shape.hpp"
#include "span_events.hpp"

namespace spans {
namespace {
using namespace harness;

TEST(LogText, HasItsLevelAndPlaceFromRunTime) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Db>(evtrace::level::info);
  std::string file = "one.lua";
  evtrace::log_text<Db>(evtrace::level::error, "100%d {}", {file.c_str(), 7, "main"});
  file[0] = 'O';  // The same address, and another place.
  evtrace::log_text<Db>(evtrace::level::info, "second", {file.c_str(), 7, "main"});
  evtrace::log_text<Db>(evtrace::level::verbose, "not wanted");
  evtrace::log_text<Db>(evtrace::level::info, "nowhere", {nullptr, 0});
  evtrace::log_text<Db>(evtrace::level::info, "here");
  const int line = __LINE__ - 1;
  session.stop();
  expect_valid("t.etl");
  EXPECT_EQ(query_events("t.etl", "Db", R"jq("\(.level) \(.event) \(.message)")jq"),
            "2 one.lua:7 100%d {}\n4 One.lua:7 second\n4 vlog nowhere\n4 log_text_test.cpp:" +
                std::to_string(line) + " here");
}

TEST(LogText, BeyondItsRoomForPlacesPutsThemInTheText) {
  evtrace::session session{{.path = "t.etl", .blocking = true}};
  session.enable<Db>();
  for (std::uint32_t line = 1; line <= 9000; ++line)
    evtrace::log_text<Db>(evtrace::level::info, "text", {"a.py", line});
  EXPECT_TRUE(session.stop().ok());
  EXPECT_EQ(query_events("t.etl", "Db",
                         R"jq(map(if .file == "" then .message else "\(.event): \(.message)" end)
      == [range(1; 9001) | "a.py:\(.): text"] and any(.file == ""))jq",
                         true),
            "true");
}

TEST(LogText, ComesFromSpdlog) {
  tool_output({"record", "-o", "t.etl", "--", "with_spdlog"});
  EXPECT_EQ(
      shape_of("t.etl", "Example-App"),
      "StartupStart:1 listening on port 8080:1 1 of 12 plugins failed to load:1 StartupStop:1");
  EXPECT_EQ(query_events("t.etl", "Example-App", "select(.line > 0) | [.level, .function]"),
            R"([3,"main"])");
}

}  // namespace
}  // namespace spans
