#include <evtrace/session.hpp>

#include "decoder/machine/thread_table.hpp"
#include "harness.hpp"
#include "span_events.hpp"

namespace {
using namespace harness;

void record_notes(const std::string& path, std::int64_t first) {
  evtrace::session session{{.path = path, .blocking = true}};
  session.enable<spans::Db>();
  for (std::int64_t number = first; number < first + 50'000; ++number)
    spans::Db::write(spans::Note{number});
}

TEST(Index, GivesNoValueOfAFileThatWasWrittenOverAfterItWasRead) {
  record_notes("t.etl", 0);
  record_notes("other.etl", 1'000'000);
  const outcome result = shell(R"(set -o pipefail
    evtrace sql t.etl --csv --query 'SELECT time_ns, fields FROM events' | { read -r; cp other.etl t.etl; cat; })");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("has been changed or deleted since it was read"));
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr(":1}"), Not(HasSubstr(":104999"))));
}

TEST(Index, OutlastsTheFilesThatARunningSessionDeletes) {
  shell_output("evtrace record -o t.etl --blocking --rotate-size 256K -- writer count 50000");
  ASSERT_GT(traces_in().size(), 20U);
  EXPECT_EQ(
      shell_output(
          R"(evtrace sql . --csv --query "SELECT fields FROM events WHERE event = 'Numbered'" |
                            { read -r; rm t_*.etl; wc -l; })"),
      "50000\n");
}

TEST(LiveThreads, AreForgottenOnceIdleAndTheOthersKeepTheirNames) {
  evtrace::decode::thread_table threads{{}, {}};
  const evtrace::etl::scanned_block block;
  threads.name_process({0, 1}, "server");
  threads.name_thread({{0, 1}, 1}, "main");
  threads.name_process({0, 2}, "gone");
  threads.at(block, 2, 2);
  std::vector<std::uint32_t> forgotten;
  std::uint32_t highest_index = 0;
  for (std::uint32_t thread = 10; thread < 300'000; ++thread) {
    highest_index = std::max(highest_index, threads.at(block, 1, thread).writer->index);
    if (thread % 1000 != 0) continue;
    threads.at(block, 1, 1);
    threads.forget_some([&](const auto& process) { forgotten.push_back(process.id); });
  }
  EXPECT_LT(highest_index, 270'000U);
  EXPECT_THAT(forgotten, ElementsAre(2));
  const evtrace::decode::event_writer& main = *threads.at(block, 1, 1).writer;
  EXPECT_EQ(std::pair(main.process_name, main.thread_name),
            (std::pair<std::string_view, std::string_view>{"server", "main"}));
}

}  // namespace
