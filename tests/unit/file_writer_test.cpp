#include "etl/write/file_writer.hpp"

#include <sys/resource.h>

#include <evtrace/error.hpp>
#include <filesystem>
#include <numeric>

#include "etl/read/record_merger.hpp"
#include "etl/write/direct_file.hpp"
#include "harness.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;
namespace etl = evtrace::etl;

std::unique_ptr<etl::sector_file> open_trace(etl::open_mode mode) {
  return std::make_unique<etl::direct_file>("t.etl", etl::open_request{mode, false, 4096});
}

class FileWriter : public testing::Test {
 protected:
  using ids = std::vector<std::uint16_t>;

  /// Appends records of 1,000 bytes, of which a buffer holds four, with the next ids.
  void append(int count) {
    for (; count > 0; --count) {
      const std::string record = event_record({.id = ++last_id, .payload = std::string(920, 'p')});
      if (record.size() > open.room()) {
        writer->add(open.records(), 0);
        open.take();
      }
      open.add(evtrace::bytes_of(record));
    }
  }

  bool commit(etl::commit_kind kind, std::uint64_t lost = 0) {
    bool arrived = false;
    writer->commit(open, {kind, 0, lost}, [&](bool written, const etl::file_position& position) {
      arrived = written;
      reached = position;
    });
    writer->wait();
    return arrived;
  }

  static etl::trace_file file() {
    return {"t.etl", evtrace::open_for_seeking("t.etl"),
            [](const std::string& damage) { ADD_FAILURE() << damage; }};
  }

  static ids ids_in_file() {
    const std::array files{file()};
    etl::record_merger records{
        files, {}, [](const std::string& damage) { ADD_FAILURE() << damage; }};
    ids found;
    records.for_each_record([&](const etl::located_record& record) {
      if (record.kind == etl::record_kind::event) found.push_back(record.header.descriptor.id);
    });
    return found;
  }

  static ids up_to(std::size_t last) {
    ids all(last);
    std::iota(all.begin(), all.end(), std::uint16_t{1});
    return all;
  }

  etl::file_identity identity{"test", 4096, {0, 132'223'104'000'000'000}};
  etl::buffer open{4096};
  std::optional<etl::file_writer> writer{std::in_place, open_trace(etl::open_mode::create),
                                         identity};
  etl::file_position reached;
  std::uint16_t last_id = 0;
};

TEST_F(FileWriter, RewritesAnOpenBufferInPlaceAtEachFlush) {
  for (std::size_t count = 1; count <= 5; ++count) {
    append(1);
    ASSERT_TRUE(commit(etl::commit_kind::flush));
    EXPECT_EQ(ids_in_file(), up_to(count));
    EXPECT_EQ(std::filesystem::file_size("t.etl"), (count <= 4 ? 2U : 3U) * 4096);
  }
}

TEST_F(FileWriter, KeepsTheOrderOverManyBatches) {
  append(5000);
  ASSERT_TRUE(commit(etl::commit_kind::close));
  EXPECT_EQ(ids_in_file(), up_to(5000));
  EXPECT_EQ(file().header().front.buffers_written, 1251U);
}

TEST_F(FileWriter, MarksTheFileClosedAlsoWhenAFlushWroteItsLastBuffer) {
  append(2);
  commit(etl::commit_kind::flush);
  EXPECT_FALSE(file().was_closed());
  commit(etl::commit_kind::close, 7);
  EXPECT_TRUE(file().was_closed());
  EXPECT_EQ(file().header().front.events_lost, 7U);
}

TEST_F(FileWriter, CarriesOnFromAPositionAndDropsWhatLayBeyond) {
  append(6);
  commit(etl::commit_kind::data);
  const etl::file_position checkpoint = reached;
  append(20);
  commit(etl::commit_kind::data);
  writer.reset();

  open.take();
  last_id = 6;
  writer.emplace(open_trace(etl::open_mode::resume), identity, checkpoint, open);
  EXPECT_EQ(ids_in_file(), up_to(6));
  append(3);
  commit(etl::commit_kind::close);
  EXPECT_EQ(ids_in_file(), up_to(9));
}

TEST_F(FileWriter, RefusesToCarryOnAnotherSessionsFile) {
  commit(etl::commit_kind::data);
  writer.reset();
  ++identity.anchor.filetime;
  EXPECT_THAT([&] { writer.emplace(open_trace(etl::open_mode::resume), identity, reached, open); },
              testing::ThrowsMessage<evtrace::error>(HasSubstr("is no longer the file")));
}

TEST_F(FileWriter, AfterAFailedWriteKeepsWhatItHadAndCountsTheLoss) {
  append(6);
  commit(etl::commit_kind::flush);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit five_buffers{5 * 4096, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &five_buffers);
  append(40);
  const bool arrived = commit(etl::commit_kind::data);
  setrlimit(RLIMIT_FSIZE, &before);

  EXPECT_FALSE(arrived);
  EXPECT_THAT(writer->failure(), HasSubstr("t.etl: cannot write"));
  append(1);
  EXPECT_FALSE(commit(etl::commit_kind::close, 41));
  EXPECT_EQ(ids_in_file(), up_to(6));
  EXPECT_EQ(file().header().front.events_lost, 41U);
}

}  // namespace
