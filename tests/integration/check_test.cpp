#include <filesystem>

#include "harness.hpp"

namespace {
using namespace harness;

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

TEST(Check, WarnsOfAMalformedControlOrGroupGuidWhichTheResourcesRefuse) {
  const outcome result =
      check_edited(R"(s/<provider /&controlGuid="{1}" /; s|<maps>|<traits groupGuid="x"/>&|)");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("warning: controlGuid=\"{1}\" is malformed"));
  EXPECT_THAT(result.err, HasSubstr("warning: groupGuid=\"x\" is malformed"));
  EXPECT_THAT(tool({"compile", "new.man", "-o", "out"}).err,
              HasSubstr("error: groupGuid=\"x\" is malformed"));
}

TEST(Generate, TakesEnglishByItsLanguageIdToo) {
  check_edited(
      R"(s|<resources culture="en-US">|<resources culture="de-DE"><stringTable><string id="Upload" value="Hochladen"/></stringTable></resources><resources culture="0x409">|)");
  ASSERT_THAT(read("new.man"), HasSubstr("Hochladen"));
  tool_output({"generate", "new.man", "-o", "new.hpp"});
  EXPECT_THAT(read("new.hpp"), testing::Not(HasSubstr("Hochladen")));
}

TEST(Check, RefusesXmlThatIsNotWellFormedWhereImportIsLenient) {
  for (const std::string edit :
       {"s/is done/<x> done/", "s/is done/a \\& b/", "s/is done/\\&nbsp;/", "s/is done/\\&#1;/",
        "s/is done/\\x01/", "s/is done/\\xE9/", R"(s/symbol="FileDone"/& &/)",
        "s/<maps>/<!-- a -- b -->&/", "s/<maps>/&]]>/", "$a<second/>", "$atext"}) {
    const outcome result = check_edited(edit);
    EXPECT_EQ(result.status, 1) << edit;
    EXPECT_THAT(result.err,
                testing::ContainsRegex("new.man:[0-9]+:[0-9]+: error: not well-formed XML"));
    EXPECT_NE(shell("xmllint --noout new.man").status, 0) << edit;
    tool_output({"decode", SOURCE_DIR "/tests/stored/v1-plain.etl", "--import", "new.man"});
  }
  EXPECT_THAT(check_edited("14s/FileDone/a<b/").err, testing::StartsWith("new.man:14:"));
}

TEST(Check, TakesAManifestInWhicheverEncodingItWasSaved) {
  for (const std::string saved : {"utf-8 UTF-16", "utf-16 UTF-8", "utf-16 UTF-16BE",
                                  "windows-1252 CP1252", "iso-8859-1 LATIN1"}) {
    const outcome result = shell(
        "set " + saved +
        "; { echo \"<?xml version='1.0' encoding='$1'?>\"; sed '/<?xml/d; s/is done/é/' " SOURCE_DIR
        "/examples/manifest_first/transfer.man; } | iconv -f UTF-8 -t $2 >saved.man; evtrace check "
        "saved.man");
    EXPECT_EQ(result.status, 0) << saved << ": " << result.err;
  }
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

TEST(Check, TellsAVersionSuffixFromAnotherName) {
  const auto status = [](const std::string& old_name, const std::string& renamed) {
    return shell("sed 14s/FileDone/" + old_name +
                 "/ " SOURCE_DIR
                 "/examples/manifest_first/transfer.man >old.man; sed 's/symbol=\"" +
                 old_name + "\"/symbol=" + renamed +
                 "/' old.man >new.man; evtrace check new.man --against old.man")
        .status;
  };
  EXPECT_EQ(status("Sha256", R"("Sha256_V1" version="1")"), 0);
  EXPECT_EQ(status("Recv", R"("Recv2" version="1")"), 0);
  EXPECT_EQ(status("Recv", R"("Recv_V0")"), 0);
  EXPECT_EQ(status("Phase1", R"("Phase2")"), 1);
}

TEST(Check, WarnsOfANameThatIsOnlyLikeAPredefinedOne) {
  const outcome result = check_edited("s/win:Informational/informational/");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("'informational', which is taken for 'win:Informational'"));
}

TEST(Check, RefusesASmallManifestThatWouldTakeGigabytes) {
  std::string keywords;
  for (int i = 0; i < 64; ++i) keywords += "k ";
  std::string text = R"(<events><provider><keywords><keyword mask="1" name="k" message=")" +
                     std::string(4000, 'x') + R"("/></keywords><events>)";
  for (int i = 0; i < 6000; ++i) text += R"(<event value="1" keywords=")" + keywords + R"("/>)";
  write("x.man", text + "</events></provider></events>");
  EXPECT_THAT(tool({"check", "x.man"}).err, HasSubstr("limit of 128 MiB"));
}

}  // namespace
