#include <deque>
#include <thread>

#include "decoder/events/kept_event.hpp"
#include "decoder/outputs/event_format.hpp"
#include "decoder/resolve/event_stream.hpp"
#include "decoder/sources/file_source.hpp"
#include "harness.hpp"

namespace {
using namespace harness;
using namespace evtrace::decode;

// Three runs have other schemas, names and modules, which the resolver replaces as it goes.
TEST(Concurrency, EventsDecodeOnAnyThreadInAnyOrderWhileLaterOnesAreResolved) {
  tool_output({"record", "-o", "t.etl", "--stacks", "--blocking", "--", "sh", "-c",
               "server 40; writer plugin " + built("tests/libplugin1.so") +
                   " threads 2 200 plugin " + built("tests/libplugin2.so") + "; server 40"});
  const auto ignore = [](const std::string&) {};
  file_source source{{"t.etl"}, ignore};
  event_stream stream{source, {}, {ignore, ignore}};

  struct part {
    std::deque<kept_event> records;
    std::string json;
  };
  const auto decode_backwards = [&](part& work) {
    const auto output = make_json_output({});
    decoded_event decoded;
    for (auto next = work.records.rbegin(); next != work.records.rend(); ++next) {
      text_buffer line;
      output->print(line, decoded.decode(*next), 0);
      work.json.insert(0, line.view());
    }
  };
  std::deque<part> parts(1);
  std::vector<std::thread> threads;
  event_batch batch;
  for (bool has_more = true; has_more;) {
    has_more = stream.fill(batch);
    for (const event& next : batch.events()) {
      parts.back().records.emplace_back(next);
      if (parts.back().records.size() < 100) continue;
      threads.emplace_back(decode_backwards, std::ref(parts.back()));
      parts.emplace_back();
    }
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
