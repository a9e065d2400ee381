#include <filesystem>

#include "harness.hpp"

namespace {
using namespace harness;

TEST(SizeLimits, ASessionStopsAtItsSize) {
  const outcome result = tool({"record", "-o", "t.etl", "--max-size", "1M", "--blocking", "--",
                               "writer", "count", "100000"});
  EXPECT_THAT(result.err, HasSubstr("at its size limit"));
  EXPECT_EQ(std::filesystem::file_size("t.etl"), 1U << 20);
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_TRUE(trace.is_unbroken(0));
  EXPECT_GT(trace.lost_in_header, 0U);
  expect_valid("t.etl");
}

TEST(SizeLimits, RotatedFilesHoldEveryEventAndEachDecodesAlone) {
  tool_output({"record", "-o", "t.etl", "--rotate-size", "256K", "--blocking", "--", "writer",
               "count", "6000"});
  const words files = files_in(".");
  ASSERT_THAT(files, ElementsAre("t_000001.etl", "t_000002.etl", "t_000003.etl", "t_000004.etl"));
  const numbered_trace all = read_numbered(files);
  EXPECT_TRUE(all.events == 6000 && all.is_unbroken(0));
  for (const std::string& file : files) {
    EXPECT_LE(std::filesystem::file_size(file), 256U << 10);
    expect_valid(file);
  }
  tool_output({"record", "-o", "t.etl", "--rotate-size", "256K", "--keep", "1", "--overwrite",
               "--blocking", "--", "writer", "count", "6000"});
  EXPECT_THAT(files_in("."), ElementsAre("t_000004.etl"));
  EXPECT_EQ(decoded("t_000004.etl", "Tests").back().data.at("number"), "5999");
}

TEST(SizeLimits, FilesRotateByTimeAtAnEventSoThatIdlenessDeletesNone) {
  tool_output({"start", "s", "-o", "part%d.etl", "--rotate-time", "1ms", "--keep", "2"});
  for (const std::string writer : {"1", "2", "3"}) {
    run_output({"writer", "id", writer, "count", "1"});
    shell_output("sleep 0.002; evtrace flush s");
  }
  tool_output({"stop", "s"});
  EXPECT_THAT(files_in("."), ElementsAre("part2.etl", "part3.etl"));
  EXPECT_THAT(read_numbered({"part2.etl"}).numbers, ElementsAre(testing::Key(2)));
  EXPECT_THAT(read_numbered({"part3.etl"}).numbers, ElementsAre(testing::Key(3)));
}

TEST(SizeLimits, AStartThatIsRefusedDeletesNoFileOfARunningSeries) {
  tool_output({"start", "a", "-o", "t.etl", "--rotate-size", "256K", "--blocking"});
  shell_output("writer count 20000; evtrace flush a; ln -s . here");
  for (const std::string path : {"t.etl", "here/t.etl"})
    EXPECT_EQ(tool({"start", "b", "-o", path, "--rotate-size", "256K", "--overwrite"}).status, 1);
  tool_output({"stop", "a"});
  std::filesystem::remove("here");
  EXPECT_EQ(read_numbered(files_in(".")).events, 20000U);
}

TEST(SizeLimits, ARingKeepsItsFileAndSaysHowMuchItSaved) {
  tool_output({"start", "s", "-o", "t.etl", "--ring", "256K", "--blocking"});
  EXPECT_THAT(tool({"start", "b", "-o", "t.etl", "--overwrite"}).err, HasSubstr("'s' is writing"));
  run_output({"writer", "count", "20000"});
  const std::string told = tool({"stop", "s"}).err;
  EXPECT_THAT(
      told, HasSubstr("the newest " + std::to_string(read_numbered({"t.etl"}).events) + " events"));
}

TEST(SizeLimits, ARingThatHasWrappedAHundredTimesDecodesAloneAndRunsOn) {
  tool_output({"start", "s", "--ring", "256K", "--buffer-size", "16K", "--blocking"});
  child program{{"writer", "count", "250000", "pause", "count", "10"}};
  program.await("paused");
  const outcome saved = tool({"snapshot", "s", "-o", "a.etl"});
  const numbered_trace first = read_numbered({"a.etl"});
  ASSERT_GT(first.events, 1000U);
  ASSERT_LT(first.events, 2500U);
  EXPECT_TRUE(first.is_unbroken(0, 250000 - first.events));
  expect_valid("a.etl");
  const xml_event start =
      parse_events(tool_output(words_of("decode a.etl --event SnapshotStart"))).at(0);
  EXPECT_EQ(start.data.at("Overwritten"), std::to_string(250000 - first.events));
  EXPECT_THAT(saved.err, HasSubstr("complete from " + start.data.at("CompleteFrom")));
  EXPECT_EQ(start.data.at("CompleteFrom"),
            decoded("a.etl", "Tests").at(0).system.at("TimeCreated.SystemTime"));

  program.wait();
  EXPECT_EQ(tool({"snapshot", "s", "-o", "a.etl"}).status, 1);
  tool_output({"snapshot", "s", "-o", "a.etl", "--overwrite"});
  EXPECT_EQ(read_numbered({"a.etl"}).numbers[0].back(), 250009U);
  tool_output({"stop", "s"});
}

}  // namespace
