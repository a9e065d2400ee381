#include <evtrace/decoder.hpp>
#include <evtrace/session.hpp>
#include <filesystem>

#include "harness.hpp"
#include "test_events.hpp"

namespace {
using namespace harness;

std::string small_trace() {
  evtrace::session session{{.path = "t.etl", .buffer_size = 4096}};
  session.enable<Tests>();
  write_numbered(0xABCD, 150);
  session.stop();
  return read("t.etl");
}

TEST(Damage, AFileCutAtAnyByteGivesEveryRecordThatIsWholeAndSaysWhere) {
  const std::string whole = small_trace();
  std::vector<std::size_t> record_ends;
  for (const evtrace::trace_event& event : evtrace::trace_reader{"t.etl"}) {
    const std::string payload{reinterpret_cast<const char*>(event.payload().data()),
                              event.payload().size()};
    if (event.name() == "Numbered")
      record_ends.push_back(whole.find(payload, record_ends.empty()
                                                    ? whole.rfind("instrumentationManifest")
                                                    : record_ends.back()) +
                            payload.size());
  }
  constexpr std::size_t header_end = 0x180;
  for (std::size_t size = whole.size(); size-- > 0;) {
    std::filesystem::resize_file("t.etl", size);
    if (size < header_end) {
      ASSERT_THROW(read_numbered({"t.etl"}), evtrace::error);
      continue;
    }
    const numbered_trace trace = read_numbered({"t.etl"});
    ASSERT_EQ(trace.events, std::ranges::upper_bound(record_ends, size) - record_ends.begin())
        << size;
    ASSERT_THAT(trace.damage, ElementsAre(HasSubstr("t.etl: offset 0x"))) << size;
  }
}

TEST(Damage, BytesThatLookLikeAHeaderAreNotTakenForOneInAFileThatIsCut) {
  const std::string trace = small_trace();
  const std::size_t last = trace.size() - 4096;
  ASSERT_TRUE(trace.ends_with(std::string(100, '\xFF')));
  write("t.etl", trace.substr(0, trace.size() - 100) + trace.substr(last, 72));
  const numbered_trace found = read_numbered({"t.etl"});
  EXPECT_EQ(found.events, 150U);
  EXPECT_THAT(found.damage, ElementsAre(HasSubstr("the file ends inside a buffer")));
}

TEST(Damage, AWrongSizeOfBuffersInTheFilesHeaderCostsNoEvent) {
  constexpr std::size_t size_at = 0x68;
  for (const int form : {0, 1, 2, 3}) {
    evtrace::session session{
        {.path = "t.etl", .overwrite = true, .compress = form % 2 != 0, .pack = form >= 2}};
    session.enable<Tests>();
    write_numbered(0, 2000);
    session.stop();
    const std::string whole = read("t.etl");
    ASSERT_EQ(whole.substr(size_at, 4), std::string("\0\0\1\0", 4));
    for (const char wrong : {'\0', '\2'}) {
      write("t.etl", std::string{whole}.replace(size_at + 2, 1, 1, wrong));
      EXPECT_EQ(read_numbered({"t.etl"}).events, 2000U) << form;
    }
  }
}

TEST(Damage, ABadBufferInTheMiddleIsReportedAndTheRestDecoded) {
  const std::string whole = small_trace();
  const std::size_t buffer = whole.size() - 3 * 4096;
  for (const std::size_t offset : {buffer, buffer + 72}) {
    write("t.etl", std::string{whole}.replace(offset, 60, 60, '\x5A'));
    const outcome result = tool({"decode", "t.etl"});
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(
        result.err,
        HasSubstr((std::ostringstream{} << "t.etl: offset 0x" << std::hex << offset << ':').str()));
    EXPECT_EQ(parse_events(result.out).back().data.at("number"), "149");
    EXPECT_GT(read_numbered({"t.etl"}).events, 110U);
  }
}

TEST(Damage, AFileThatIsNoTraceGetsOneClearLine) {
  using namespace std::string_literals;
  for (const auto& [content, kind] : {std::pair{""s, "empty"},
                                      {"\x1F\x8B\0"s, "gzip"},
                                      {"ElfFile\0"s, ".evtx"},
                                      {std::string(900, 'a'), "text"}}) {
    write("x.etl", content);
    const outcome result = tool({"decode", "x.etl"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(
        result.out + result.err,
        testing::MatchesRegex("evtrace: x.etl: not an .etl trace: [^\n]*"s + kind + "[^\n]*\n"));
  }
}

TEST(Damage, EventsWithoutASchemaAreKeptWithOneHint) {
  run_output({"hello", "t.etl"});
  const outcome result = tool({"decode", "t.etl", "--ignore-embedded"});
  EXPECT_EQ(parse_events(result.out).back().binary, "010000000200000005007468726565");
  EXPECT_THAT(result.err,
              testing::MatchesRegex("[^\n]*c451aca3-50ae-4955-9723-38b9ae7d98c0[^\n]*--import\n"));
}

}  // namespace
