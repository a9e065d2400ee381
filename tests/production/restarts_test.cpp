// Starting again destroys no evidence, and a series of any length can be read.

#include <evtrace/decoder.hpp>

#include "harness.hpp"

namespace {

using namespace harness;

std::uint64_t events_in(const std::string& trace) { return read_numbered({trace}).events; }

TEST(Restart, OfAProgramThatCrashedCompletesItsTraceAndKeepsFive) {
  for (int crash = 1; crash <= 7; ++crash)
    write_and_die("self t.etl no-timer -- count " + std::to_string(1000 + crash));
  EXPECT_THAT(run(words_of("writer self t.etl -- count 1")).err,
              HasSubstr("/t.crashed_000007.etl"));
  EXPECT_THAT(run(words_of("writer self t.etl -- count 2")).err, "");
  const words files = traces_in();
  ASSERT_EQ(files.size(), 6U);
  for (std::size_t i = 0; i < 5; ++i) EXPECT_EQ(events_in(files[i]), 1003 + i);
  expect_valid(files[0]);
  EXPECT_THAT(tool_output({"summary", files[0]}), HasSubstr("ended without a normal exit"));
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre(control_file()));
}

TEST(Restart, KeepsACrashedTraceThatWasRecoveredOrHasLostItsSharedMemory) {
  write_and_die("self t.etl -- count 10");
  tool_output({"recover"});
  write_and_die("self t.etl -- count 100000");
  shell_output("rm $EVTRACE_DIR/*.pool");
  const std::string unclosed = read("t.etl");
  run_output(words_of("writer self t.etl -- count 1"));
  EXPECT_EQ(events_in("t.crashed_000001.etl"), 10U);
  EXPECT_TRUE(unclosed.size() == 65536 || read("t.crashed_000002.etl") == unclosed);
}

TEST(Restart, SavesWhatIsLeftOfARunWhoseFileHasGone) {
  write_and_die("self t.etl no-timer -- count 10");
  shell_output("rm t.etl; writer self t.etl -- count 1");
  EXPECT_EQ(events_in("t.crashed_000001.etl"), 10U);
}

TEST(Restart, OfASessionWhoseCollectorDiedKeepsItsTraceWithOrWithoutOverwrite) {
  tool_output(words_of("start s -o t.etl"));
  for (const std::string way : {"", "--overwrite"}) {
    kill_collector("s");
    run_output(words_of("writer count 5"));
    EXPECT_THAT(tool(words_of("start s -o t.etl " + way)).err, HasSubstr("its trace is kept as"));
  }
  tool_output({"stop", "s"});
  EXPECT_EQ(events_in("t.crashed_000001.etl") + events_in("t.crashed_000002.etl"), 10U);
}

TEST(Restart, WithOverwriteKeepsAFileInWhoseMiddleAWriterCrashed) {
  write("run", "writer count 10 signal 9; evtrace flush record-$PPID; writer count 6000");
  for (const std::string way : {"-o a.etl", "-o b.etl --rotate-size 256K"}) {
    tool_output(words_of("record --blocking " + way + " -- sh run"));
    tool_output(words_of("record --overwrite " + way + " -- true"));
  }
  EXPECT_THAT(traces_in(),
              ElementsAre("a.crashed_000001.etl", "a.etl", "b.crashed_000001.etl", "b_000001.etl"));
  EXPECT_EQ(own_records("b.crashed_000001.etl", "ProcessEnded", ".fields.Name"), "writer");
}

TEST(Restart, AfterAFailedRecoveryOfARingStillFindsAllOfIt) {
  shell_output("evtrace start s --ring 4M -o t.etl; writer count 10; evtrace flush s");
  kill_collector("s");
  run_output(words_of("writer count 500"));
  EXPECT_EQ(tool(words_of("recover s -o missing/u.etl")).status, 1);
  tool_output(words_of("recover s -o u.etl"));
  EXPECT_EQ(events_in("u.etl"), 510U);
}

TEST(Restart, OfARingThatDidNotFitTheRuntimeFolderSaysWhatIsLost) {
  const auto result = shell_with_mounts(R"(
    mount -t tmpfs -o size=64M,mode=700 none $EVTRACE_DIR
    evtrace start s --ring 64M -o t.etl; writer count 10; evtrace flush s
    kill -KILL $(evtrace query s --json | jq .pid); writer count 500
    until evtrace recover s; do sleep 0.01; done)");
  if (!result) SKIP_FOR_LACK_OF("namespaces");
  EXPECT_THAT(result->err, testing::AllOf(HasSubstr("would be lost if its collector were killed"),
                                          HasSubstr("was in the memory of the collector")));
  EXPECT_EQ(events_in("t.etl"), 500U);
}

TEST(Restart, GoesOnWithTheNumbersOfASeries) {
  for (const std::string writer : {"1", "2", "3"})
    tool_output(
        words_of("record -o t.etl --rotate-time 1h --keep 2 -- writer id " + writer + " count 1"));
  EXPECT_THAT(traces_in(), ElementsAre("t_000002.etl", "t_000003.etl"));
  EXPECT_THAT(read_numbered({"t_000003.etl"}).numbers, ElementsAre(testing::Key(3)));
}

TEST(Restart, OfAProgramThatRotatesSparesTheLastFileOfItsCrash) {
  write_and_die("self t.etl small rotate 65536 keep 1 -- count 3000");
  run_output(words_of("writer self t.etl small rotate 65536 keep 1 -- id 1 count 1"));
  const words files = traces_in();
  ASSERT_EQ(files.size(), 2U);
  EXPECT_EQ(read_numbered({files[0]}).numbers.at(0).back(), 2999U);
}

TEST(Restart, OfAProgramWithARingSavesThatRing) {
  for (const std::string way : {"", "compress"}) {
    write_and_die("self t.etl small ring 1000000 " + way + " -- count 100000");
    run_output(words_of("writer self t.etl -- count 1"));
    const std::string kept = traces_in().rbegin()[1];
    const numbered_trace trace = read_numbered({kept});
    EXPECT_GT(trace.events, 7000U);
    EXPECT_TRUE(trace.is_unbroken(0, trace.overwritten) &&
                trace.overwritten + trace.events == 100'000);
    expect_valid(kept);
  }
}

TEST(LongSeries, IsReadWithFewDescriptors) {
  tool_output(words_of(
      "record -o t.etl --blocking --buffer-size 4K --rotate-size 32K -- writer count 20000"));
  ASSERT_GT(traces_in().size(), 100U);
  EXPECT_THAT(shell_output("ulimit -n 32; evtrace summary t_*.etl"),
              HasSubstr("\nEvents  20000\n"));
}

TEST(LongSeries, HasOnlyTheBuffersOfItsCurrentFileInMemory) {
#ifdef SANITIZED
  SKIP_FOR_LACK_OF("memory_limits");  // A sanitizer reserves more than any limit allows.
#endif
  for (int run = 0; run < 12; ++run)
    tool_output(
        words_of("record -o t.etl --blocking --compress --buffer-size 8M --flush-period 0 "
                 "--rotate-time 1h -- writer count 60000"));
  EXPECT_THAT(shell_output("ulimit -d 40000; evtrace summary t_*.etl"),
              HasSubstr("\nEvents  720000\n"));
}

TEST(LongSeries, KeepsTheNameOfAProcessHoweverManyOfItsThreadsHaveEnded) {
  tool_output(
      words_of("record -o t.etl --blocking --compress --rotate-size 1M -- odd_writer many-names"));
  std::uint64_t named = 0;
  for (const evtrace::trace_event& event : evtrace::trace_reader{traces_in()}) {
    if (event.name() == "Numbered" && event.process_name() == "odd_writer") ++named;
  }
  EXPECT_EQ(named, 300'000U);
}

}  // namespace
