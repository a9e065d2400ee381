#include <evtrace/manifest.hpp>
#include <evtrace/session.hpp>

#include "every_feature.hpp"
#include "every_type.hpp"
#include "harness.hpp"
#include "manifest/check/validate.hpp"
#include "manifest/model/layout_text.hpp"
#include "manifest/xml/xml_reader.hpp"

namespace {
using namespace harness;

template <int Version>
struct Evolving;

template <>
struct Evolving<1> {
  static constexpr evtrace::event_info info{.id = 1};
  int count;
};
BOOST_DESCRIBE_STRUCT(Evolving<1>, (), (count))

template <>
struct Evolving<2> {
  static constexpr evtrace::event_info info{.id = 1};
  int count;
  int added;
};
BOOST_DESCRIBE_STRUCT(Evolving<2>, (), (count, added))

template <int Version>
struct Build : evtrace::provider<Build<Version>, Evolving<Version>> {
  static constexpr evtrace::provider_info info{.name = "Evolving"};
};

TEST(Manifest, TheBuildLeavesOneBesideTheProgram) {
  const std::string manifest = read(built("examples/hello.man"));
  EXPECT_EQ(manifest, tool_output({"manifest", built("examples/hello")}));
  EXPECT_THAT(manifest,
              HasSubstr(R"(<data name="s1" inType="win:CountedAnsiString" outType="win:Utf8" />)"));
  EXPECT_THAT(manifest, HasSubstr(R"(resourceFileName="hello")"));
}

TEST(Manifest, WhatIsGeneratedReadsBackWithoutAFinding) {
  auto file = evtrace::model::parse_manifest(
      evtrace::manifest_of<Counted, Terminated, features::Features, features::Bare>(), "x.man");
  evtrace::model::validate(file);
  EXPECT_THAT(file.found.all, testing::IsEmpty());
  ASSERT_EQ(file.providers.size(), 4U);
  const evtrace::model::provider& counted = file.providers[0];
  EXPECT_THAT(evtrace::model::layout_text(counted.fields_of(counted.events.at(2))),
              HasSubstr("struct {win:CountedAnsiString label, win:Int8 corner_x, win:Double "
                        "corner_y, win:UInt16 sidesCount, win:UInt16 sides[sidesCount]} shape"));
  EXPECT_THAT(file.providers[3].events, testing::IsEmpty());
}

TEST(Manifest, AFileWithoutAProviderIsRefusedAndNeverOverwritten) {
  write("notes.txt", "no schema here");
  EXPECT_THAT(tool({"manifest", "notes.txt"}).err,
              HasSubstr("notes.txt: holds no evtrace provider"));
  ASSERT_EQ(shell("cp " + built("examples/hello") + " copy").status, 0);
  EXPECT_EQ(tool({"manifest", "copy", "-o", "./copy"}).status, 1);
  EXPECT_EQ(read("copy"), read(built("examples/hello")));
}

TEST(Manifest, AnOldOneIsReportedAndNeverAppliedInSilence) {
  write("old.man", evtrace::manifest_of<Build<1>>());
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Build<2>>();
  Build<2>::write(Evolving<2>{1, 2});
  session.stop();

  const outcome both = tool({"decode", "t.etl", "--import", "old.man"});
  EXPECT_THAT(both.out, HasSubstr(R"(<Data Name="added">2</Data>)"));
  EXPECT_THAT(both.err,
              HasSubstr("old.man: does not match the trace: event 1 version 0 of Evolving"));

  const outcome old_alone = tool({"decode", "t.etl", "--import", "old.man", "--ignore-embedded"});
  EXPECT_THAT(
      old_alone.out,
      HasSubstr(R"(<Data Name="win:ExtraPayload" Type="win:ErrorMoreData">0x02000000</Data>)"));
  EXPECT_THAT(old_alone.err, HasSubstr("do not match their schema"));
}

TEST(Manifest, EveryOutputMarksWhereAPayloadRanOut) {
  write("new.man", evtrace::manifest_of<Build<2>>());
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Build<1>>();
  Build<1>::write(Evolving<1>{1});
  session.stop();
  for (const std::string format : {"xml", "text", "json", "csv", "perfetto"}) {
    EXPECT_THAT(tool_output({"decode", "t.etl", "--import", "new.man", "--ignore-embedded",
                             "--format", format}),
                testing::ContainsRegex("missing_from[^a]*added|added. Type=.win:ErrorLessData"))
        << format;
  }
}

TEST(Manifest, TwoBuildsOfAProviderInOneProcessEachKeepTheirLayout) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Build<1>>();
  for (int i = 0; i < 2; ++i) {
    Build<1>::write(Evolving<1>{1});
    Build<2>::write(Evolving<2>{1, 2});
  }
  session.stop();
  std::vector<std::size_t> field_counts;
  for (const xml_event& event : decoded("t.etl", "Evolving"))
    field_counts.push_back(event.data.size());
  EXPECT_THAT(field_counts, ElementsAre(1, 2, 1, 2));
  expect_valid("t.etl");
}

TEST(Manifest, OneSavedAsWindowsSavesItDecodesAlike) {
  ASSERT_EQ(run({"hello", "t.etl"}).status, 0);
  const auto decode_with = [](const std::string& conversion) {
    return shell("<" + built("examples/hello.man") + " " + conversion +
                 " >x.man && evtrace decode t.etl --ignore-embedded --import x.man");
  };
  const outcome clean = decode_with("cat");
  EXPECT_THAT(clean.out, HasSubstr("Hello 1 2 three"));
  for (const char* conversion : {"iconv -t UTF-16", "iconv -t UTF-16BE", "sed 's/$/\\r/'",
                                 "sed '1s/^/\\xEF\\xBB\\xBF/'", "sed s/win:Int32/WIN:INT32/"}) {
    EXPECT_EQ(decode_with(conversion).out, clean.out) << conversion;
  }
  EXPECT_THAT(decode_with("sed 5s/tasks/tasks\\</ | iconv -t UTF-16").err,
              HasSubstr("x.man:5:16: error: not well-formed XML"));
}

}  // namespace
