#include <evtrace/session.hpp>
#include <filesystem>
#include <random>

#include "etl/xpress/record_compressor.hpp"
#include "etl/xpress/xpress.hpp"
#include "harness.hpp"
#include "test_events.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;

TEST(Compression, RandomRecordsExpandToThemselves) {
  std::mt19937 random{11};
  for (int round = 0; round < 500; ++round) {
    std::string records;
    std::string payload;
    for (std::size_t left = 1 + random() % 400; left > 0; --left) {
      if (random() % 8 == 0) payload.resize(random() % (round % 10 == 0 ? 9000 : 300), 'p');
      for (std::size_t changes = payload.empty() || round % 7 == 0 ? 0 : random() % 6; changes > 0;
           --changes)
        payload[random() % payload.size()] = static_cast<char>(random());
      records += event_record(
          {.id = static_cast<std::uint16_t>(random() % (1U + static_cast<unsigned>(round) % 4)),
           .payload = payload});
      records.resize((records.size() + 7) / 8 * 8);
    }
    std::vector<std::byte> packed_bytes(records.size() * 9 / 8 + 16);
    packed_bytes.resize(
        evtrace::etl::compress_records(evtrace::bytes_of(records), packed_bytes.data()));
    std::vector<std::byte> expanded(records.size());
    ASSERT_EQ(evtrace::etl::xpress_expand(packed_bytes, expanded), records.size()) << round;
    ASSERT_TRUE(evtrace::as_text(expanded) == records) << round;
  }
}

TEST(Compression, TheFileIsValidAfterEachFlushAndSmall) {
  evtrace::session session{{.path = "t.etl", .blocking = true, .compress = true}};
  session.enable<Tests>();
  for (std::uint64_t count = 1; count <= 3; ++count) {
    write_numbered(0, 1, count - 1);
    EVTRACE_LOG(Tests, info, "flush %d", count);
    session.flush();
    EXPECT_EQ(read_numbered({"t.etl"}).events, count);
    expect_valid("t.etl");
  }
  for (int i = 0; i < 100'000; ++i) Tests::write(Between{i, "sixteen bytes ok", 2});
  const evtrace::session_report report = session.stop();
  EXPECT_EQ(report.bytes, std::filesystem::file_size("t.etl"));
  EXPECT_LT(std::filesystem::file_size("t.etl"), 20U * 100'000);
  expect_valid("t.etl");
}

TEST(Compression, AnActivityAndATextAreStoredOnceForTheEventsThatShareThem) {
  evtrace::session session{{.path = "t.etl", .blocking = true, .compress = true}};
  session.enable<Tests>();
  std::mt19937_64 random{3};
  constexpr std::size_t requests = 5000;
  for (std::size_t i = 0; i < requests; ++i) {
    const std::string key = std::to_string(random());
    const evtrace::activity_scope activity{
        std::bit_cast<evtrace::guid>(std::array{random(), random()})};
    Tests::write(Between{1, key, 2});
    Tests::write(Numbered{0, 0, key});
    write_one_of_each_keyword();
  }
  // Each of the five events would take 18 bytes for the id alone, and two 22 for the text.
  EXPECT_LT(session.stop().bytes, requests * 130);
  expect_valid("t.etl");
}

TEST(Compression, WorksWithRotationAndSnapshots) {
  tool_output({"start", "ring", "--ring", "1M", "--compress", "--blocking"});
  tool_output({"record", "-o", "r.etl", "--rotate-size", "300K", "--compress", "--blocking", "--",
               "writer", "threads", "2", "10000"});
  const words files = files_in(".");
  tool_output({"snapshot", "ring", "-o", "s.etl"});
  tool_output({"stop", "ring"});
  const numbered_trace all = read_numbered(files);
  EXPECT_TRUE(files.size() > 1 && all.events == 20000 && all.torn == 0 && all.is_unbroken(0) &&
              all.is_unbroken(1));
  for (const std::string& file : files_in(".")) expect_valid(file);
  EXPECT_GT(read_numbered({"s.etl"}).events, 15000U);
  EXPECT_LT(std::filesystem::file_size("s.etl"), 1'100'000U);
}

}  // namespace
