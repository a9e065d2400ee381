#include <evtrace/decoder.hpp>

#include "awkward_values.hpp"
#include "harness.hpp"

namespace {
using namespace harness;

TEST(DecoderLibrary, ReadsFieldsByNameAsTypedValues) {
  record_awkward_values("t.etl");
  evtrace::trace_reader trace{"t.etl"};
  auto event = std::ranges::find(trace, "Scalars", &evtrace::trace_event::name);
  EXPECT_EQ((*event)["u64"].as<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ((*event)["i8"].as<int>(), -5);
  EXPECT_EQ((*event)["f32"].as<double>(), 1.5);
  EXPECT_EQ((*event)["colour"].as<Colour>(), Colour::blue);
  EXPECT_EQ((*event)["colour"].as<std::string>(), "blue");
  EXPECT_EQ((*event)["port"].as<int>(), 443);
  EXPECT_EQ((*event)["when"].as<std::chrono::system_clock::time_point>().time_since_epoch(),
            std::chrono::days{1});
  EXPECT_EQ(event->related_activity(), event->activity());
  EXPECT_THROW(std::ignore = (*event)["u64"].as<int>(), evtrace::error);
  EXPECT_THROW(std::ignore = (*event)["i8"].as<unsigned>(), evtrace::error);
  EXPECT_THROW(std::ignore = (*event)["id"].as<double>(), evtrace::error);
  EXPECT_THROW(std::ignore = (*event)["absent"], evtrace::error);
  EXPECT_THROW(std::ignore = (*event)["u64"].as<Colour>(), evtrace::error);
  EXPECT_EQ(event->level(), evtrace::level::info);
  ++event;
  EXPECT_EQ((*event)["points"].children().at(1)["x"].as<int>(), -3);
  EXPECT_EQ((*event)["utf16"].as<std::string>(), "wide");
  EXPECT_EQ(shell_output("server 1 server.etl; read_trace"), "/items/0 from port 50123\n");
}

TEST(DecoderLibrary, RefusesATimeThatTheClockCannotHold) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable_all();
  Scalars scalars{};
  scalars.when = decltype(scalars.when)::max();
  Counted::write(scalars);
  session.stop();
  evtrace::trace_reader trace{"t.etl"};
  const auto event = std::ranges::find(trace, "Scalars", &evtrace::trace_event::name);
  EXPECT_THROW(std::ignore = (*event)["when"].as<std::chrono::system_clock::time_point>(),
               evtrace::error);
}

}  // namespace
