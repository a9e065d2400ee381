#include <deque>
#include <thread>

#include "decoder/events/kept_event.hpp"
#include "decoder/outputs/event_output.hpp"
#include "decoder/sources/file_source.hpp"
#include "decoder/state/learner.hpp"
#include "decoder/symbols/symbolizer.hpp"
#include "harness.hpp"

namespace {
using namespace harness;
using namespace evtrace::decode;

// Three runs have other schemas, names and modules, which a learner replaces as it goes.
TEST(Concurrency, LearnedRecordsDecodeOnAnyThreadInAnyOrderWhileLearningGoesOn) {
  tool_output({"record", "-o", "t.etl", "--stacks", "--blocking", "--", "sh", "-c",
               "server 40; writer plugin " + built("tests/libplugin1.so") +
                   " threads 2 200 plugin " + built("tests/libplugin2.so") + "; server 40"});
  const auto ignore = [](const std::string&) {};
  file_source source{{"t.etl"}, ignore};
  learner learning{{}, {ignore, ignore}, nullptr};
  symbolizer symbols{{}, {ignore, ignore}};

  struct part {
    std::deque<kept_event> records;
    std::string json;
  };
  const auto decode_backwards = [&](part& work) {
    const auto output = make_json_output({});
    decoded_event event;
    for (auto next = work.records.rbegin(); next != work.records.rend(); ++next) {
      next->restore(event);
      symbols.add_symbols(event);
      text_buffer line;
      output->write(line, event);
      work.json.insert(0, line.view());
    }
  };
  std::deque<part> parts(1);
  std::vector<std::thread> threads;
  for (learned_record learned; const auto* record = source.next();) {
    learning.learn(*record, learned);
    parts.back().records.emplace_back(learned);
    if (parts.back().records.size() < 100) continue;
    threads.emplace_back(decode_backwards, std::ref(parts.back()));
    parts.emplace_back();
  }
  decode_backwards(parts.back());
  for (std::thread& thread : threads) thread.join();

  std::string json;
  for (const part& done : parts) json += done.json;
  EXPECT_GT(threads.size(), 5U);
  EXPECT_THAT(json, testing::AllOf(HasSubstr(R"("function":"__libc_start_main)"),
                                   HasSubstr("second build")));
  EXPECT_TRUE(json == tool_output({"decode", "t.etl", "--json"}));
}

}  // namespace
