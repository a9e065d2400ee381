// What a session leaves out on purpose.

#include "harness.hpp"
#include "test_events.hpp"

namespace {

using namespace harness;

TEST(Sampling, KeepsWholeRequestsOnWhichTwoSessionsAgreeAndAllOutsideThem) {
  tool_output(words_of("start s -o other.etl --sample 4 --blocking"));
  EXPECT_THAT(tool(words_of("record -o t.etl --sample 4 --blocking -- odd_writer requests")).err,
              HasSubstr(" 0 lost"));
  tool_output({"stop", "s"});
  numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_EQ(trace.numbers, read_numbered({"other.etl"}).numbers);
  EXPECT_EQ(trace.numbers.extract(0).mapped().size(), 100U);
  // Six standard deviations each way.
  EXPECT_THAT(trace.numbers.size(), testing::AllOf(testing::Gt(48U), testing::Lt(152U)));
  for (const auto& [request, numbers] : trace.numbers)
    EXPECT_THAT(numbers, ElementsAre(0, 1, 2, 3, 4)) << request;
  EXPECT_THAT(tool_output({"summary", "t.etl"}),
              HasSubstr("One in 4 top-level activities is kept"));
}

TEST(Sampling, AndTheHostAreStatedInEveryRotatedFileAndSnapshot) {
  tool_output(
      words_of("record -o t.etl --sample 7 --blocking --rotate-size 256K -- writer count 3000"));
  tool_output(
      words_of("record -o ring.etl --sample 7 --blocking --ring 256K -- writer count 3000"));
  const std::string host = words_of(shell_output("uname -n")).at(0);
  ASSERT_GT(traces_in().size(), 2U);
  for (const std::string& trace : traces_in()) {
    EXPECT_EQ(own_records(trace, "Sampling", ".fields.OneIn"), "7");
    EXPECT_THAT(tool_output({"summary", trace}), HasSubstr("\nHost    " + host + "\n"));
  }
  EXPECT_EQ(tool(words_of("start s -o u.etl --sample 0")).status, 2);
}

TEST(Sampling, DecidesTheFlagOfAHeaderAndFollowsThatOfACaller) {
  const words headers = words_of(
      shell_output("evtrace record -o t.etl --sample 10 -- loaded_service headers | xargs"));
  std::string sampled;
  for (const std::string& header : headers) {
    if (header.ends_with("-01")) sampled += header.substr(3, 32) + "\n";
  }
  ASSERT_EQ(headers.size(), 400U);
  // Of the 200 with a caller, every other one was sampled there.
  for (std::size_t n = 200; n < 400; ++n) EXPECT_EQ(headers[n].ends_with("-01"), n % 2 == 1) << n;
  EXPECT_THAT(sampled.size() / 33, testing::AllOf(testing::Gt(100U), testing::Lt(150U)));
  EXPECT_EQ(
      shell_output("evtrace decode t.etl --format text | grep IncomingStart | sed s/.*trace=//"),
      sampled);
  EXPECT_THAT(
      shell_output(
          "evtrace record -o all.etl -- loaded_service headers | sed -n 1,200p | grep -c 01$"),
      "200\n");
}

TEST(Stacks, AreChosenByNameAtTheStartAndInAnUpdate) {
  shell_output(
      "evtrace start s -o t.etl --stacks-for Odd:Tenth; odd_writer tens; "
      "evtrace update s --stacks-for Odd:Work* --stacks-for Tests:Leaving,Numbered; odd_writer "
      "tens; "
      "odd_writer exit-in-span; writer count 1 keywords; evtrace stop s");
  EXPECT_EQ(query_events("t.etl", "*", "select(.stack).event"),
            "Tenth\nWorkStart\nLeavingStart\nNumbered");
}

std::string events_kept(const std::string& trace, const std::string& filter = "") {
  return jq(
      R"([., inputs] | map(select(.provider == "Odd" and .id != 65534) | .message // .event) | join(","))",
      tool_output(words_of("decode --json " + trace + " " + filter)));
}

TEST(EventNames, ChooseAtRecordingWhatTheyChooseAtDecoding) {
  tool_output(words_of("record -o all.etl -- odd_writer tens"));
  const std::string statement =
      jq("select(.line).event", tool_output(words_of("decode all.etl --json")));
  const std::map<std::string, std::pair<std::string, std::string>> chosen_and_rest{
      {"@statements", {"a statement", "Tenth,WorkStart"}},
      {statement, {"a statement", "Tenth,WorkStart"}},
      {"tenth", {"Tenth", "WorkStart,a statement"}},
      {"10", {"Tenth", "WorkStart,a statement"}},
      {"1,Odd/Ten*", {"Tenth,WorkStart", "a statement"}}};
  for (const auto& [names, expected] : chosen_and_rest) {
    tool_output(words_of("start out -o out.etl --overwrite --exclude-event " + names));
    tool_output(words_of("record -o in.etl --overwrite --event " + names + " -- odd_writer tens"));
    tool_output({"stop", "out"});
    EXPECT_EQ(events_kept("in.etl"), expected.first) << names;
    EXPECT_EQ(events_kept("all.etl", "--event " + names), expected.first) << names;
    EXPECT_EQ(events_kept("out.etl"), expected.second) << names;
  }
}

TEST(EventNames, CanBeUpdatedAndSayWhenTheyMatchNothing) {
  shell_output(
      "evtrace start s -o t.etl --event Tenth; odd_writer tens; evtrace update s --event "
      "Work*,Wrok; odd_writer tens");
  EXPECT_THAT(tool_output({"query", "s"}),
              testing::AllOf(HasSubstr("--event Work*,Wrok"),
                             HasSubstr("the event 'Wrok' matched nothing")));
  shell_output("evtrace update s -p Odd; odd_writer tens; evtrace stop s");
  EXPECT_EQ(events_kept("t.etl"), "Tenth,WorkStart,Tenth,WorkStart,a statement");
}

TEST(EventNames, ThatAreLeftOutCostTheirWriterNothing) {
  tool_output(words_of("start s -o t.etl --exclude-event Numbered"));
  EXPECT_FALSE(Tests::enabled<Numbered>());
  EXPECT_TRUE(Tests::enabled<Between>());
  tool_output({"stop", "s"});
}

}  // namespace
