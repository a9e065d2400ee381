#include "library_types.hpp"

#include <evtrace/decoder.hpp>
#include <evtrace/manifest.hpp>
#include <evtrace/session.hpp>

#include "harness.hpp"

namespace library {
namespace {
using namespace harness;
using namespace std::chrono_literals;

const Choices& full() {
  static const Choices event{0,    "",         {{{1, 2}, {3, {}}}},      "text",
                             true, {1, {}, 3}, {{{4, {}}}, Point{5, 6}}, 7};
  return event;
}

/// In every way of storing it.
template <class Event>
void expect_fields(const Event& event, const std::string& json) {
  for (const bool self_describing : {false, true}) {
    evtrace::session session{
        {.path = "t.etl", .overwrite = true, .self_describing = self_describing}};
    session.enable<Types>();
    session.enable<OldTypes>();
    Types::write(event);
    OldTypes::write(event);
    EVTRACE_EVENT(Types, info, "Whole", evtrace::named<"name">(Name{}), Value{1}, Value{});
    session.stop();
    expect_valid("t.etl");
    const std::string without_counts =
        R"(.fields | walk(if type == "object" then with_entries(select(.key | test("(Count|Size)$") | not)) else . end))";
    EXPECT_EQ(query_events("t.etl", "Types", without_counts),
              json +
                  "\n"
                  R"({"name":"name","Value{1}":1,"Value{}":null})");
    EXPECT_EQ(query_events("t.etl", "OldTypes", without_counts), json);
  }
}

TEST(LibraryTypes, WhatIsAbsentIsNull) {
  expect_fields(
      Choices{{}, {}, {}, {}, {}, {}, {}, 7},
      R"({"number":null,"text":null,"points":null,"value":null,"nested":null,"sparse":[],)"
      R"("inner":{"where_x":null,"where_y":null,"value":null},"last":7})");
}

TEST(LibraryTypes, WhatIsPresentIsItsValueAlsoIfThatIsZero) {
  expect_fields(full(),
                R"({"number":0,"text":"","points":[{"x":1,"y":2},{"x":3,"y":null}],"value":"text",)"
                R"("nested":true,"sparse":[1,null,3],)"
                R"("inner":{"where_x":4,"where_y":null,"value_3_x":5,"value_3_y":6},"last":7})");
}

TEST(LibraryTypes, UsersOwnAndTheStandardOnesAreStoredByWayOfOthers) {
  expect_fields(Others{{"slice!", 5},
                       {Packed{8}, Packed{9}},
                       Spelt{20},
                       {},
                       {1, "one"},
                       {{"a", {1, 2}}, {"b", {}}},
                       "/tmp/x",
                       std::make_error_code(std::errc::io_error)},
                R"({"slice":"slice","packed":[{"x":8,"y":null},{"x":9,"y":null}],)"
                R"("spelt":"zzzzzzzzzzzzzzzzzzzz","name":"name","pair":{"first":1,"second":"one"},)"
                R"("map":[{"key":"a","value":[1,2]},{"key":"b","value":[]}],"path":"/tmp/x",)"
                R"("error":{"value":5,"category":"generic"}})");
}

TEST(LibraryTypes, ADurationIsShownWithItsUnitAndStaysANumberForPrograms) {
  const Times event{12us, 3ms, decltype(Times::frames){1.5},
                    std::chrono::steady_clock::time_point{9ns}, 2s};
  expect_fields(event, R"({"took":12,"said":3,"frames":1.5,"when":9,"limit":2})");
  EXPECT_THAT(tool_output({"decode", "t.etl", "--format", "text"}),
              HasSubstr("Times: 12us, 3 ms frames=1.5[1/30]s when=9ns limit=2s\n"));
  EXPECT_EQ(query_events("t.etl", "OldTypes", ".units"),
            R"({"frames":"[1/30]s","limit":"s","said":"ms","took":"us","when":"ns"})");
  EXPECT_EQ(decoded("t.etl", "Types").at(0).data.at("took"), "12");
  EXPECT_THAT(evtrace::manifest_of<Types>(),
              HasSubstr(R"(<data name="took" inType="win:Int64" />)"));
}

TEST(LibraryTypes, ChoicesAreAlikeInTextInTheLibraryAndByAnImportedManifest) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Types>();
  Choices event = full();
  event.number.reset();
  Types::write(event);
  session.stop();
  write("types.man", evtrace::manifest_of<Types>());
  EXPECT_THAT(
      tool_output(
          {"decode", "t.etl", "--format", "text", "--ignore-embedded", "--import", "types.man"}),
      HasSubstr(
          R"(Choices: null and text text="" points=[{x=1, y=2}, {x=3, y=null}] nested=true sparseCount=3 sparse=[1, null, 3] inner=)"));
  int found = 0;
  for (const evtrace::trace_event& read : evtrace::trace_reader{"t.etl"}) {
    if (read.name() != "Choices") continue;
    ++found;
    EXPECT_EQ(read["number"].type(), evtrace::event_field::kind::absent);
    EXPECT_THROW(std::ignore = read["number"].as<int>(), evtrace::error);
    EXPECT_EQ(read["value"].as<std::string>(), "text");
    EXPECT_EQ(read["sparse"].children().at(2).as<int>(), 3);
  }
  EXPECT_EQ(found, 1);
}

TEST(LibraryTypes, ChoicesKeepTheirPlacesKeysAndUnits) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Types>();
  const std::vector<std::optional<Point>> points{Point{1, 2}, {}};
  using limit = std::variant<std::chrono::seconds, std::chrono::milliseconds>;
  for (const limit v : {limit{5s}, limit{5ms}}) EVTRACE_EVENT(Types, info, "E", points, v, v);
  session.stop();
  EXPECT_EQ(query_events("t.etl", "Types", "[.fields.points, .units.v, (.fields | length)]"),
            R"([[{"value_x":1,"value_y":2},null],"s",4])"
            "\n"
            R"([[{"value_x":1,"value_y":2},null],"ms",4])");
}

TEST(LibraryTypes, AreArgumentsOfEvtraceFmt) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Types>();
  const Choices& all = full();
  EVTRACE_FMT(Types, info, "{} {:>6} {} {} {} {}|", all.number, std::optional<int>{}, all.value,
              all.points, Slice{"slice!", 5}, Spelt{2});
  EVTRACE_FMT(Types, info, "{:>7} {:.1f} {} {} {}", 12ms, std::chrono::duration<double>{2.21},
              std::filesystem::path{"/x"}, std::pair{1, 2us}, std::map<int, int>{{1, 2}});
  session.stop();
  EXPECT_EQ(query_events("t.etl", "Types", ".message"),
            "0   null text [{x=1, y=2}, {x=3, y=null}] slice zz|\n"
            "   12ms 2.2s /x {first=1, second=2us} [{key=1, value=2}]");
}

}  // namespace
}  // namespace library
