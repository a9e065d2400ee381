// What a later release may do within a major version.

#include <fcntl.h>

#include <evtrace/session.hpp>

#include "harness.hpp"
#include "sdk/shm/pool_layout.hpp"
#include "support/files.hpp"
#include "test_events.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;
namespace detail = evtrace::detail;

TEST(Evolution, ARecordOfAnUnknownKindCostsATraceNothing) {
  evtrace::session session{{.path = "t.etl", .blocking = true}};
  session.enable<Tests>();
  write_numbered(0, 1);  // The next write makes its lane the usual one.
  for (std::uint64_t number = 1; number < 100; ++number) {
    write_numbered(0, 1, number);
    detail::lane& lane = detail::usual_lane();
    const std::string record = packed(std::uint64_t{77 << 16 | 5}, std::uint64_t{0}) + "later";
    record.copy(reinterpret_cast<char*>(lane.chunk) + detail::chunk_position{lane.position}.bytes,
                record.size());
    lane.position += record.size();
  }
  EXPECT_TRUE(session.stop().ok());
  const numbered_trace trace = read_numbered({"t.etl"});
  EXPECT_TRUE(trace.events == 100 && trace.is_unbroken(0));
}

TEST(Evolution, ALaterCollectorsSessionIsSteeredButLeftForItToRecover) {
  tool_output({"start", "s", "-o", "t.etl"});
  const std::string pool = shell("printf %s $EVTRACE_DIR/*.pool").out;
  evtrace::write_at(evtrace::open_file(pool, O_WRONLY),
                    offsetof(detail::pool_header, collector_version),
                    evtrace::bytes_of(packed(99U)), pool);
  run({"writer", "count", "5"});
  EXPECT_THAT(tool_output({"query", "s"}), HasSubstr("5 events"));
  kill_collector("s");
  EXPECT_THAT(tool({"recover", "s"}).err, HasSubstr("started by a later evtrace"));
  tool_output({"recover", "s", "--discard"});
}

}  // namespace
