// The keeper against an envoy that asks for whatever it likes.

#include "session/reach/file_keeper.hpp"

#include <evtrace/error.hpp>
#include <filesystem>
#include <thread>

#include "harness.hpp"
#include "session/reach/remote_store.hpp"

namespace {
using namespace harness;
namespace collect = evtrace::collect;
using evtrace::etl::open_mode;

class FileKeeper : public testing::Test {
 protected:
  void serve(const collect::session_settings& settings,
             const collect::snapshot_policy& snapshots = {},
             std::uint64_t recovered_pool_size = 0) {
    hang_up();
    ends = collect::channel::make_pair();
    keeper.emplace(collect::file_orders{at("t.etl"), settings, snapshots, recovered_pool_size},
                   first_own_file);
    serving = std::thread{[this] { keeper->serve(ends.first, progress); }};
  }

  void hang_up() {
    ends.second.hang_up();
    if (serving.joinable()) serving.join();
  }

  void TearDown() override { hang_up(); }

  static std::string at(const std::string& name) { return std::filesystem::absolute(name); }

  auto open(const std::string& name, open_mode mode) { return files.open(at(name), {mode}); }

  void make(const std::string& name, open_mode mode = open_mode::create) {
    const auto file = open(name, mode);
    file->write(0, evtrace::bytes_of("new"));
    file->keep();
  }

  std::pair<collect::channel, collect::channel> ends = collect::channel::make_pair();
  collect::remote_store files{ends.second};
  std::atomic<std::uint32_t> first_own_file = 0;
  std::atomic<std::uint64_t> progress = 0;
  std::optional<collect::file_keeper> keeper;
  std::thread serving;
};

TEST_F(FileKeeper, TouchesOnlyTheNamesOfItsSession) {
  serve({.overwrite = true});
  write("other.etl", "precious");
  for (const std::string name :
       {"other.etl", "t_000001.etl", "a/../other.etl", "t.etl/../other.etl"}) {
    EXPECT_THROW(make(name, open_mode::overwrite), evtrace::error) << name;
    files.remove(at(name));
  }
  make("t.etl");
  EXPECT_THROW(files.rename(at("t.etl"), at("other.etl")), evtrace::error);
  EXPECT_EQ(read("other.etl"), "precious");
  EXPECT_THAT(files_in("."), ElementsAre("other.etl", "t.etl"));
}

TEST_F(FileKeeper, WithoutOverwriteLetsNobodyChangeOrReadAnEarlierFile) {
  write("t.etl", "precious");
  for (const std::uint64_t recovered_pool_size : {0U, 1U << 20}) {
    serve({}, {}, recovered_pool_size);
    for (const open_mode mode : {open_mode::create, open_mode::overwrite, open_mode{9}})
      EXPECT_THROW(make("t.etl", mode), evtrace::error);
    files.remove(at("t.etl"));
    EXPECT_THROW(files.rename(at("t.etl"), at("t.crashed_000001.etl")), evtrace::error);
    const auto file = open("t.etl", open_mode::resume);
    EXPECT_THROW(file->write(0, evtrace::bytes_of("new")), evtrace::error);
    EXPECT_THROW(file->truncate(0), evtrace::error);
    std::array<std::byte, 8> start{};
    EXPECT_EQ(file->read(0, start), 8U);
    EXPECT_THAT(start, testing::Each(std::byte{}));
  }
  EXPECT_EQ(read("t.etl"), "precious");
}

TEST_F(FileKeeper, DeletesAnEarlierTraceOnlyIfItHoldsNoEvent) {
  tool_output(words_of("record -o t_000001.etl --buffer-size 4K -- writer count 1"));
  shell_output("head -c 4096 t_000001.etl >t_000002.etl");
  serve({.buffer_size = 1 << 20, .rotate = true});
  for (const std::string& name : traces_in()) files.remove(at(name));
  EXPECT_THAT(traces_in(), ElementsAre("t_000001.etl"));
}

TEST_F(FileKeeper, WithOverwriteReplacesTheOutputButNoTraceOfACrash) {
  shell_output("echo earlier | tee t.etl >t.crashed_000001.etl");
  serve({.overwrite = true});
  make("t.etl", open_mode::overwrite);
  EXPECT_THROW(make("t.crashed_000001.etl", open_mode::overwrite), evtrace::error);
  files.remove(at("t.crashed_000001.etl"));
  EXPECT_EQ(read("t.etl") + read("t.crashed_000001.etl"), "newearlier\n");
}

TEST_F(FileKeeper, LetsARecoveryGoOnOnlyInTheFilesThatItsSessionMade) {
  write("t_000002.etl", "precious");
  serve({.rotate = true});
  EXPECT_THROW(make("t_000001.etl"), evtrace::error);
  make("t_000003.etl");
  serve({.rotate = true}, {}, 1 << 20);
  EXPECT_THROW(make("t_000002.etl", open_mode::resume), evtrace::error);
  open("t_000003.etl", open_mode::resume)->write(3, evtrace::bytes_of("er"));
  EXPECT_EQ(read("t_000002.etl") + read("t_000003.etl"), "preciousnewer");
}

TEST_F(FileKeeper, HoldsEachFileToItsSizeLimit) {
  constexpr std::uint64_t limit = 1 << 20;
  constexpr std::uint64_t buffer = 64 << 10;
  constexpr std::uint64_t descriptions = 32 << 20;
  const auto expect_limit = [&](const std::string& name, std::uint64_t most) {
    const auto file = open(name, open_mode::create);
    file->write(most - 1, evtrace::bytes_of("x"));
    EXPECT_THROW(file->write(most, evtrace::bytes_of("x")), evtrace::error);
    EXPECT_THROW(file->write(UINT64_MAX, evtrace::bytes_of("xx")), evtrace::error);
    EXPECT_THROW(file->truncate(most + 1), evtrace::error);
    EXPECT_EQ(std::filesystem::file_size(name), most);
  };
  serve({.size_limit = limit});
  expect_limit("t.etl", limit + buffer);
  serve({.size_limit = limit}, {}, 1000);
  expect_limit("t.etl", limit + buffer + 8000);
  serve({.size_limit = limit, .rotate = true});
  expect_limit("t_000001.etl", limit + buffer + descriptions);
  serve({.size_limit = limit, .target = collect::destination::ring});
  expect_limit("t.etl", 2 * limit + descriptions + (192 << 20));
}

TEST_F(FileKeeper, HoldsASeriesToWhatIsKeptAndDeletesOnlyItsOldest) {
  serve({.target = collect::destination::ring}, {{{collect::trigger_kind::crash}}, at("s"), 2});
  const auto snapshot = [](int number) {
    return "s-crash_00000" + std::to_string(number) + ".etl";
  };
  for (int number = 1; number <= 4; ++number) {
    make("s.part", open_mode::overwrite);
    files.rename(at("s.part"), at(snapshot(number)));
  }
  make("s.part", open_mode::overwrite);
  for (const int number : {4, 5})
    EXPECT_THROW(files.rename(at("s.part"), at(snapshot(number))), evtrace::error);
  EXPECT_THROW(make(snapshot(5)), evtrace::error);
  for (const int number : {4, 1, 2, 3}) files.remove(at(snapshot(number)));
  EXPECT_THAT(traces_in(), ElementsAre(snapshot(3), snapshot(4)));
}

TEST_F(FileKeeper, WritesARequestedSnapshotOnlyWhileAndAsItWasAskedFor) {
  write("asked.etl", "precious");
  serve({.target = collect::destination::ring, .overwrite = true});
  keeper->allow(at("asked.etl"), false);
  EXPECT_THROW(make("asked.etl", open_mode::overwrite), evtrace::error);
  EXPECT_EQ(read("asked.etl"), "precious");
  keeper->allow(at("asked.etl"), true);
  make("asked.etl", open_mode::overwrite);
  keeper->allow("", false);
  EXPECT_THROW(make("asked.etl", open_mode::overwrite), evtrace::error);
  EXPECT_EQ(read("asked.etl"), "new");
}

}  // namespace
