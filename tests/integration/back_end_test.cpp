#include <fmt/format.h>
#include <fmt/ranges.h>

#include "decoder/resolve/event_stream.hpp"
#include "decoder/sources/file_source.hpp"
#include "harness.hpp"

namespace {
using namespace harness;

std::string hex(evtrace::byte_view bytes) {
  const std::span numbers{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  return fmt::format("{:02x}", fmt::join(numbers, ""));
}

TEST(BackEnds, AnotherGetsTheDescriptorsAndPayloadsThatATraceHas) {
  tool_output({"record", "-o", "t.etl", "--", "any_back_end"});
  const auto ignore = [](const std::string&) {};
  evtrace::decode::file_source source{{"t.etl"}, ignore};
  evtrace::decode::event_stream stream{source, {}, {ignore, ignore}};
  evtrace::decode::event_cursor events{stream};
  std::string recorded;
  while (const auto* event = events.next()) {
    if (event->schema->bookkeeping || event->schema->describes_the_file()) continue;
    recorded +=
        fmt::format("{} {}{}\n", hex(std::as_bytes(std::span{&event->header().descriptor, 1})),
                    event->related_activity() ? "related " : "", hex(event->record.payload));
  }
  EXPECT_EQ(std::ranges::count(recorded, '\n'), 17);
  EXPECT_EQ(run_output({"printing_back_end"}), recorded);
}

}  // namespace
