#include <evtrace/session.hpp>
#include <filesystem>

#include "awkward.hpp"
#include "harness.hpp"

namespace {
using namespace harness;
namespace awkward = namespace_events;

class Generated : public testing::Test {
 protected:
  Generated() { session.enable<awkward::provider>(); }

  std::string fields() {
    session.stop();
    return jq(".fields", tool_output({"decode", "t.etl", "--format", "json", "-p", "Awk*"}));
  }

  evtrace::session session{{.path = "t.etl"}};
};

TEST_F(Generated, AwkwardNamesAreMadeSafeInCodeAndKeptInTheTrace) {
  awkward::provider::write(awkward::class_{.int_ = 1,
                                           .info_2 = awkward::std_::EINVAL_,
                                           .x_2_words_exit_1_ = 3,
                                           .x_2_words_exit_1_2 = 4,
                                           .class_2 = 5,
                                           .errno_ = 6});
  EXPECT_EQ(
      fields(),
      R"x({"int":1,"info":"EINVAL","2 words; exit(1)":3,"2-words,-exit(1)":4,"class":5,"errno":6})x");
}

TEST_F(Generated, LengthsAreWorkedOutAndSpansThatDisagreeAreRefusedAndCounted) {
  using row = awkward::Shared::rows_item;
  const std::array<bool, 2> cells{true, false};
  const std::vector<std::int16_t> many(256);
  const std::span keys = std::span{many}.first(2);
  awkward::provider::write(awkward::Shared{keys, std::array{row{"a", cells}, row{"bcd", cells}}});
  awkward::provider::write(awkward::Shared{keys, std::array{row{"a", cells}}});
  awkward::provider::write(awkward::Shared{keys, std::array{row{"a", cells}, row{"b", {}}}});
  const std::array<bool, 256> many_cells{};
  awkward::provider::write(awkward::Shared{many, std::vector<row>(256, {"", many_cells})});
  awkward::provider::write(awkward::Texts{.fixed = "too long"});
  EXPECT_EQ(
      fields(),
      R"({"n":2,"keys":[0,0],"rows":[{"size":1,"label":"a","cells":[true,false]},{"size":3,"label":"bcd","cells":[true,false]}]})");
  EXPECT_EQ(session.report().lost.refused, 4U);
  EXPECT_EQ(read_numbered({"t.etl"}).lost_in_marks.at("refused"), 4U);
}

TEST_F(Generated, McsFunctionsTakeWideStringsAndNullPointers) {
  EXPECT_TRUE(EventEnabledTexts());
  EventWriteTexts(L"é😀", nullptr, "abcd", "\1\1\0\0\0\0\0\5\x12\0\0\0");
  EventWriteTexts(nullptr, "", nullptr, nullptr);
  EXPECT_EQ(fields(), R"({"wide":"é😀","narrow":"NULL","fixed":"abcd","who":"S-1-5-18"})");
  EXPECT_EQ(session.report().lost.refused, 1U);
}

TEST(Generate, TheExampleWritesTheSameEventBothWays) {
  tool_output({"record", "-o", "t.etl", "--", built("examples/manifest_first/transfer")});
  const auto events = decoded("t.etl", "Example-Transfer");
  EXPECT_EQ(events.at(0).rendering.at("Message"), "Upload of notes.txt is done");
  EXPECT_EQ(events.at(0).data, events.at(1).data);
  expect_valid("t.etl");
}

TEST(Generate, TheHeaderUsesOnlyThePublicApi) {
  const std::string header = read(built("tests/evtrace_tests_providers/awkward.hpp"));
  EXPECT_THAT(header, HasSubstr("evtrace::embedded_manifest"));
  EXPECT_THAT(header, testing::Not(testing::ContainsRegex("detail|DETAIL")));
}

TEST(Generate, ThatApiCanBeWrittenByHand) {
  tool_output({"record", "-o", "t.etl", "--", built("examples/manifest_by_hand")});
  EXPECT_EQ(jq(".fields", tool_output({"decode", "t.etl", "--format", "json", "-p", "*Radio"})),
            R"({"Link":"wlan0","Size":2,"Data":"0xCAFE"})");
  expect_valid("t.etl");
}

TEST(Generate, AnUnchangedHeaderIsNotRewritten) {
  tool_output({"generate", SOURCE_DIR "/tests/support/awkward.man", "-o", "a.hpp", "--mc"});
  EXPECT_EQ(read("a.hpp"), read(built("tests/evtrace_tests_providers/awkward.hpp")));
  const auto long_ago = std::filesystem::last_write_time("a.hpp") - std::chrono::hours{1};
  std::filesystem::last_write_time("a.hpp", long_ago);
  tool_output({"generate", SOURCE_DIR "/tests/support/awkward.man", "-o", "a.hpp", "--mc"});
  EXPECT_EQ(std::filesystem::last_write_time("a.hpp"), long_ago);
}

outcome check_edited(const std::string& edit, const std::string& options = "") {
  return shell("cp " SOURCE_DIR "/examples/manifest_first/transfer.man old.man; sed '" + edit +
               "' old.man >new.man; evtrace check new.man " + options);
}

TEST(Check, ReportsEveryMistakeWithItsPlace) {
  EXPECT_EQ(check_edited("").err, "");
  const outcome result = check_edited(
      R"(s/win:UnicodeString/win:Text/; s/map="Direction"/map="Way"/; s/%2 of/%5 of/; s/string.Upload/string.Up/
      s|<maps>|<levels><level name="L" value="7"/></levels>&|; 14s|<event |<event value="1" task="T"/>&|)");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.err,
            R"(new.man:7:17: error: the level 'L' has the reserved value 7; yours are 16 to 255
new.man:10:13: error: the string 'Up' is not in the string table
new.man:14:11: error: event 1 uses the task 'T', which is not declared
new.man:14:38: error: the event 1 version 0 is repeated; the first is at new.man:14:11
new.man:14:38: error: the message of event 1 inserts %5, but the event has 4 fields
new.man:19:13: error: 'Name' has the unknown inType 'win:Text'
new.man:20:13: error: 'Way' uses the map 'Way', which is not declared
)");
  EXPECT_EQ(tool({"generate", "new.man", "-o", "new.hpp"}).status, 1);
  EXPECT_FALSE(std::filesystem::exists("new.hpp"));
}

TEST(Check, AgainstAReleasedManifestSaysWhichEventBrokeAndHow) {
  const auto verdict = [](const std::string& edit) {
    const outcome result = check_edited(edit, "--against old.man");
    return std::to_string(result.status) + " " + result.err;
  };
  EXPECT_THAT(verdict("s/win:UInt16/win:UInt8/"),
              testing::MatchesRegex(
                  "1 new.man:14:11: error: event 1 version 0 .FileDone. .* without a new version: "
                  "its fields were .*UInt16 BlockCount.* now .*UInt8 BlockCount.*"));
  EXPECT_THAT(verdict("s/win:Informational/win:Error/"), HasSubstr("its level was 4 and now 2"));
  EXPECT_THAT(verdict(R"(s/map value="1"/map value="2"/)"),
              HasSubstr("the value 1 of 'Way' no longer means 'Upload'"));
  EXPECT_THAT(verdict(R"(s/event value="1"/event value="2"/)"),
              testing::MatchesRegex("1 old.man:14:11: error: .* has been removed\n"));
  EXPECT_THAT(verdict(R"(s/symbol="FileDone"/symbol="Other" version="1"/)"),
              testing::MatchesRegex("1 .* has been reused for Other.*"));
  EXPECT_THAT(verdict(R"(s/symbol="FileDone"/& version="1"/; s/win:UInt16/win:UInt8/)"),
              testing::StartsWith("0 "));
  EXPECT_EQ(verdict(R"(s/is done/has finished/; 14s|<event |<event value="2"/>&|)"), "0 ");
}

}  // namespace
