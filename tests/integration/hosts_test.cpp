// Programs that load, fork and end in all the ways that real ones do.

#include <csignal>
#include <set>

#include "harness.hpp"

namespace {
using namespace harness;

outcome recorded(const words& command, const words& options = {"--blocking"}) {
  words all{"record", "-o", "t.etl", "--overwrite"};
  all.insert(all.end(), options.begin(), options.end());
  all.emplace_back("--");
  all.insert(all.end(), command.begin(), command.end());
  return tool(all);
}

words plugin_values() {
  words values;
  for (const xml_event& event : decoded("t.etl", "Plugin"))
    values.push_back(event.data.at("value"));
  return values;
}

TEST(Hosts, EveryWriteThatReturnedSurvivesACrashAndNoHandlerIsInstalled) {
  for (const int signal : {SIGSEGV, SIGABRT, SIGKILL, 0}) {
    const std::string ending = signal != 0 ? "signal " + std::to_string(signal) : "_exit";
    EXPECT_EQ(recorded({"bash", "-c", "ulimit -c 0; exec writer count 1000 " + ending}, {}).status,
              signal != 0 ? 128 + signal : 0);
    const numbered_trace trace = read_numbered({"t.etl"});
    EXPECT_TRUE(trace.events == 1000 && trace.is_unbroken(0)) << ending;
  }
}

TEST(Hosts, TwentyBriefChildrenAreRecordedBeforeAndAfterMain) {
  recorded({"bash", "-c", "for i in {1..20}; do lifetimes & done"}, {});
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_EQ(trace.numbers.size(), 20U);
  EXPECT_THAT(trace.numbers, testing::Each(testing::Pair(testing::_, ElementsAre(0, 1))));
}

TEST(Hosts, ChildrenForkedWhileFourThreadsTraceHaveTheirOwnPids) {
  EXPECT_EQ(recorded({"writer", "fork"}).status, 0);
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_EQ(trace.events, 4 * 200'000 + 1 + 20 * 100 + 10U);
  std::set<std::uint32_t> processes;
  for (const auto& [writer, process] : trace.process_of) {
    EXPECT_TRUE(writer == 999 || trace.is_unbroken(writer));
    processes.insert(process);
  }
  EXPECT_EQ(processes.size(), 21U);
}

TEST(Hosts, AHundredThousandThreadsTraceFromTheirDestructorsInBoundedMemory) {
#ifdef SANITIZED
  constexpr std::uint64_t threads = 10'000;
  constexpr long most_kib = 1'000'000;
#else
  constexpr std::uint64_t threads = 100'000;
  constexpr long most_kib = 30'000;
#endif
  // Through a shell, as a process inherits its parent's high-water mark.
  const outcome result =
      recorded({"bash", "-c", "writer churn " + std::to_string(threads) + "; true"},
               {"--buffers", "16", "--blocking"});
  EXPECT_LT(std::stol(result.out), most_kib);
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_TRUE(trace.events == threads && trace.is_unbroken(0));
}

TEST(Hosts, AThousandThreadsAtOnceLoseNothing) {
  for (const words& settings : {words{"--buffer-size", "16K", "--buffers", "4096"},
                                words{"--blocking", "--blocking-deadline", "60"}}) {
    EXPECT_THAT(recorded({"writer", "threads", "1000", "500"}, settings).err,
                HasSubstr("500000 events, 0 lost"));
    const numbered_trace trace = read_numbered({"t.etl"});
    for (std::uint32_t writer = 0; writer < 1000; ++writer) ASSERT_TRUE(trace.is_unbroken(writer));
  }
}

TEST(Hosts, APluginIsUnloadedAndAnotherBuildOfItLoaded) {
  EXPECT_EQ(recorded({"writer", "plugin", built("tests/libplugin1.so"), "unload", "plugin",
                      built("tests/libplugin2.so"), "unload", "poll"})
                .status,
            0);
  EXPECT_THAT(plugin_values(), ElementsAre("1", "second build"));
}

TEST(Hosts, ACallbackMayWaitForAThreadThatLoadsAndUnloadsAPlugin) {
  EXPECT_EQ(recorded({"timeout", "60", "writer", "plugin-in-callback", built("tests/libplugin1.so"),
                      "poll"})
                .status,
            0);
  EXPECT_THAT(plugin_values(), ElementsAre("1"));
}

TEST(Hosts, TwoBuildsInTwoProcessesEachDecodeWithTheirOwnLayout) {
  recorded({"bash", "-c",
            "for i in 1 2 1; do writer plugin " + built("tests/libplugin$i.so") + "; done"});
  EXPECT_THAT(plugin_values(), ElementsAre("1", "second build", "1"));
}

TEST(Hosts, ThreeHiddenCopiesOfTheSdkShareSessionsAndTheActivity) {
  const std::string steps = " activity count 1 plugin " + built("tests/libplugin1.so") +
                            " plugin " + built("tests/libplugin2.so");
  for (const std::string way :
       {"evtrace record -o t.etl -- writer", "EVTRACE_DIR=/proc/none writer self t.etl --"}) {
    ASSERT_EQ(shell(way + steps).status, 0);
    const std::string activity =
        decoded("t.etl", "Tests").at(0).system.at("Correlation.ActivityID");
    const auto from_plugins = decoded("t.etl", "Plugin");
    ASSERT_EQ(from_plugins.size(), 2U);
    for (const xml_event& event : from_plugins)
      EXPECT_EQ(event.system.at("Correlation.ActivityID"), activity);
  }
}

TEST(Hosts, FiftyProcessesShareOneCopyOfALargeSchemaInTheSmallestPool) {
  recorded({"bash", "-c", "for i in {1..50}; do many_events & done; wait"},
           {"--buffer-size", "4K", "--buffers", "2", "--blocking-deadline", "60"});
  EXPECT_EQ(decoded("t.etl", "Many").size(), 50U);
  EXPECT_EQ(shell_output("grep -ao 'provider name=\"Many\"' t.etl | wc -l"), "1\n");
  expect_valid("t.etl");
}

}  // namespace
