// What another release has made is named, and left alone.

#include <fcntl.h>
#include <sys/mman.h>

#include <evtrace/session.hpp>

#include "harness.hpp"
#include "sdk/shm/pool_layout.hpp"
#include "support/files.hpp"
#include "test_events.hpp"
#include "trace_builder.hpp"

namespace {
using namespace harness;
namespace detail = evtrace::detail;
using testing::AllOf;

void store_version(const std::string& path, std::size_t offset, std::uint32_t version) {
  evtrace::write_at(evtrace::open_file(path, O_WRONLY), offset, evtrace::bytes_of(packed(version)),
                    path);
}

TEST(OtherVersions, AProgramThatFindsAControlFileOfAnotherVersionStillRecordsItself) {
  tool_output({"start", "s", "-o", "t.etl"});
  const std::string control = runtime_folder() + "/" + control_file();
  store_version(control, 0, 99);
  EXPECT_THAT(run_output(words_of("writer self own.etl -- count 5")), HasSubstr("events=5 "));
  EXPECT_THAT(tool({"query", "s"}).err, AllOf(HasSubstr("version 99"), HasSubstr("rebuild")));
  store_version(control, 0, detail::protocol_version);
  tool_output({"stop", "s"});
}

TEST(OtherVersions, AProgramThatMapsTheControlFileOfItsOwnIsNamedEverywhere) {
  tool_output({"start", "s", "-o", "t.etl"});
  // So does a program of version 1, which does not sign it.
  const std::string control = runtime_folder() + "/control";
  write(control, packed(1U) + std::string(4092, '\0'));
  void* const mapped =
      mmap(nullptr, 4096, PROT_READ, MAP_SHARED, evtrace::open_file(control, O_RDONLY).get(), 0);
  store_version(control, 0, 1);
  // Under an emulator the process has that one's name.
  const auto names_it = testing::ContainsRegex(
      "(evtrace_tests|qemu-aarch64) .process [0-9]+. could not be traced.* version 1,.*rebuild it");
  EXPECT_THAT(tool_output({"query", "s"}), names_it);
  EXPECT_THAT(tool_output({"list"}), HasSubstr(" 0+? "));
  EXPECT_THAT(tool({"stop", "s"}).err,
              AllOf(names_it, HasSubstr("0 events, an unknown number lost")));
  EXPECT_THAT(tool_output({"summary", "t.etl"}),
              AllOf(names_it, HasSubstr("Lost    an unknown number")));
  expect_valid("t.etl");
  EXPECT_THAT(tool({"record", "-o", "u.etl", "--", "true"}).err, Not(HasSubstr("version")));
  munmap(mapped, 4096);
  tool_output({"start", "s", "-o", "v.etl"});
  EXPECT_THAT(tool({"stop", "s"}).err, Not(HasSubstr("version")));
}

TEST(OtherVersions, AProgramWhoseRecordsCannotBeReadIsNamedAndItsEventsAreCounted) {
  evtrace::session session{{.path = "t.etl"}};
  session.enable<Tests>();
  write_numbered(0, 2);
  detail::lane& lane = detail::usual_lane();
  const std::string record =
      packed(detail::thread_key | sizeof(detail::thread_context), std::uint64_t{0},
             detail::thread_context{7, 7, {}, {'a', 'p', 'p'}});
  record.copy(reinterpret_cast<char*>(lane.chunk) + detail::chunk_position{lane.position}.bytes,
              record.size());
  lane.position += record.size();
  write_numbered(0, 3, 2);
  testing::internal::CaptureStderr();
  EXPECT_EQ(session.stop().lost.damaged, 3U);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("app (process 7) wrote events"), HasSubstr("rebuild it")));
}

TEST(OtherVersions, AnotherReleasesSessionIsNeitherStoppedNorRecovered) {
  tool_output({"start", "s", "-o", "t.etl"});
  const pid_t collector = collector_of("s");
  const std::string pool = shell_output("printf %s $EVTRACE_DIR/*.pool");
  constexpr std::size_t place = offsetof(detail::pool_header, area_version);
  const std::string own_version = read(pool).substr(place, 4);
  store_version(pool, place, 0);
  EXPECT_THAT(tool({"list"}).err, HasSubstr(pool + ": another release of evtrace runs"));
  EXPECT_THAT(tool({"stop", "s"}).err, HasSubstr("stop it with that one"));
  run_output(words_of("writer count 5"));
  ASSERT_EQ(kill(collector, SIGKILL), 0);
  wait_until(
      [] { return tool({"recover"}).err.find("recover it with that one") != std::string::npos; });
  EXPECT_EQ(tool({"recover"}).status, 1);
  evtrace::write_at(evtrace::open_file(pool, O_WRONLY), place, evtrace::bytes_of(own_version),
                    pool);
  EXPECT_THAT(tool({"recover"}).err, HasSubstr("5 events, 0 lost"));
}

}  // namespace
