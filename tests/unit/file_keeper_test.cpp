#include "session/reach/file_keeper.hpp"

#include <evtrace/error.hpp>
#include <filesystem>
#include <thread>

#include "harness.hpp"
#include "session/control/file_names.hpp"
#include "session/reach/remote_store.hpp"

namespace {
using namespace harness;
namespace collect = evtrace::collect;

TEST(FileKeeper, RenamesOnlyAmongTheSessionsFilesInOneFolder) {
  shell("mkdir a b; echo trace >a/t.etl; echo other >a/s.etl");
  const std::string here = std::filesystem::current_path();
  collect::file_keeper keeper{here + "/a/t.etl", true, {}};
  keeper.allow(here + "/b/s.etl");
  const auto ends = collect::channel::make_pair();
  std::atomic<std::uint64_t> progress = 0;
  const std::jthread serving{[&] { keeper.serve(ends.first, progress); }};
  collect::remote_store files{ends.second};

  EXPECT_THROW(files.rename(here + "/a/t.etl", here + "/a/s.etl"), evtrace::error);
  EXPECT_THROW(files.rename(here + "/a/t.etl", here + "/b/s.etl"), evtrace::error);
  EXPECT_EQ(read("a/s.etl"), "other\n");
  EXPECT_NO_THROW(files.rename(here + "/a/t.etl", collect::numbered_path(here + "/a/t.etl", 1)));
  ends.second.hang_up();
}

}  // namespace
