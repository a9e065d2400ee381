// Every acknowledged event is in a file, counted, or in a ring or file that was given up by design.

#include <fmt/format.h>

#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "harness.hpp"

namespace {

using namespace harness;

constexpr int killed = 128 + SIGKILL;

/// One way to record, as the tool and as the test's writer spell it.
struct recording_mode {
  std::string name;
  std::string flags;
  std::string own_options;
  std::size_t files_kept = SIZE_MAX;
  bool is_ring = false;
};

const std::array<recording_mode, 11> recording_modes{{
    {"Plain", "", ""},
    {"Compressed", "--compress", "compress"},
    {"Rotating", "--rotate-size 128K", "rotate 131072"},
    {"KeepingOne", "--rotate-size 128K --keep 1", "rotate 131072 keep 1", 1},
    {"KeepingTwoCompressed", "--rotate-size 48K --keep 2 --compress",
     "rotate 49152 keep 2 compress", 2},
    {"Ring", "--ring 128K", "ring 131072", SIZE_MAX, true},
    {"CompressedRing", "--ring 48K --compress", "ring 49152 compress", SIZE_MAX, true},
    {"Packed", "--pack", "pack"},
    {"KeepingTwoPacked", "--rotate-size 48K --keep 2 --pack", "rotate 49152 keep 2 pack", 2},
    {"PackedRing", "--ring 48K --pack", "ring 49152 pack", SIZE_MAX, true},
    {"PackedCompressedRing", "--ring 48K --pack --compress", "ring 49152 pack compress", SIZE_MAX,
     true},
}};

void PrintTo(const recording_mode& mode, std::ostream* out) { *out << mode.name; }

/// The files hold the writer's events up to `acknowledged`, or one more, but for those that are
/// counted, or that the mode gives up. Deletes them.
void expect_accounted_for(const recording_mode& mode, std::uint64_t acknowledged,
                          bool may_lack_ring = false) {
  const words files = traces_in();
  numbered_trace trace = read_numbered(files);
  const std::vector<std::uint64_t>& numbers = trace.numbers[0];
  EXPECT_THAT(trace.damage, ElementsAre());
  EXPECT_TRUE(trace.torn == 0 && !trace.time_ran_backwards && files.size() <= mode.files_kept);
  EXPECT_TRUE(std::ranges::adjacent_find(numbers, std::greater_equal{}) == numbers.end());
  const bool some_deleted = files.size() == mode.files_kept && files[0] != "t_000001.etl";
  // A collector that is killed as it saves its ring, or has just begun a file, leaves nothing to
  // count from.
  if (!(may_lack_ring && mode.is_ring) && !(some_deleted && numbers.empty())) {
    EXPECT_THAT(
        (some_deleted ? numbers.front() : trace.overwritten) + trace.events + trace.lost_in_header,
        testing::AnyOf(acknowledged, acknowledged + 1));
  }
  EXPECT_TRUE(trace.lost_in_header != 0 || numbers.empty() ||
              trace.is_unbroken(0, numbers.front()));
  for (const std::string& file : files) std::filesystem::remove(file);
}

/// For a collector that is killed before a pool is whole, which only a minute's age gives away.
void expect_no_session_left() {
  EXPECT_EQ(tool_output({"list"}), "");
  for (const std::string& name : files_in(runtime_folder())) {
    if (name != control_file()) std::filesystem::remove(runtime_folder() + "/" + name);
  }
}

/// The tests kill at each call that changes a file. scripts/soak kills at every call.
class KilledAtEachCall : public testing::TestWithParam<recording_mode> {
 protected:
  static constexpr std::uint64_t events = 3000;

  static outcome kill_at(int call, const std::string& command) {
    return run(
        words_of(fmt::format("kill_at {} {} {}", call,
                             setting("SOAK_EVERY_CALL", 0) != 0 ? "all" : "changes", command)));
  }
};

TEST_P(KilledAtEachCall, ACollectorLeavesWhatRecoversAndAddsUp) {
  int call = 0;
  for (int status = killed; status == killed && !HasFailure();) {
    SCOPED_TRACE(++call);
    const outcome result = kill_at(
        call,
        fmt::format(
            "evtrace record -o t.etl --buffer-size 8K --buffers 32 {} -- writer count {} announce",
            GetParam().flags, events));
    status = result.status;
    tool_output({"recover"});
    expect_no_session_left();
    if (!traces_in().empty() || !result.out.empty())
      expect_accounted_for(GetParam(), result.out.empty() ? 0 : events, status == killed);
  }
  EXPECT_GT(call, 8);
}

TEST_P(KilledAtEachCall, ARecoveryCanBeRunAgain) {
  int call = 0;
  for (int status = killed; status == killed && !HasFailure();) {
    SCOPED_TRACE(++call);
    write_and_die(fmt::format("self t.etl small {} -- count 15000", GetParam().own_options));
    status = kill_at(call, "evtrace recover").status;
    tool_output({"recover"});
    expect_no_session_left();
    expect_accounted_for(GetParam(), 15000);
  }
  EXPECT_GT(call, 3);
}

INSTANTIATE_TEST_SUITE_P(Modes, KilledAtEachCall, testing::ValuesIn(recording_modes),
                         testing::PrintToStringParamName());

class RandomKills : public testing::Test {
 protected:
  void wait_a_moment() { std::this_thread::sleep_for(std::chrono::microseconds{random() % 8000}); }

  static std::uint64_t acknowledged() {
    return *reinterpret_cast<const std::uint64_t*>(read("acknowledged").data());
  }

  void end(child& victim, std::uint64_t& kills) {
    wait_a_moment();
    victim.signal(SIGKILL);
    if (victim.wait().status == killed) ++kills;
  }

  void kill_own_session(const recording_mode& mode) {
    child writer{words_of("writer self t.etl small " + mode.own_options +
                          " -- acknowledge-slowly acknowledged pause")};
    wait_until([] { return acknowledged() != 0; });
    end(writer, writers);
  }

  /// Returns whether the collector was killed in the middle of its stop.
  bool kill_writer_and_collector(const recording_mode& mode) {
    // The writers of the plain mode run out of buffers.
    child collector{words_of(fmt::format(
        "evtrace start s -o t.etl --foreground --flush-period 1ms --buffer-size 8K --buffers {} {}",
        mode.flags.empty() ? 4 : 128, mode.flags))};
    wait_until([] { return tool({"flush", "s"}).status == 0; });
    child writer{words_of("writer acknowledge-slowly acknowledged pause")};
    const std::uint64_t order = random() % 3;
    if (order == 0) end(collector, collectors);
    end(writer, writers);
    if (order == 2) collector.signal(SIGTERM);
    if (order != 0) end(collector, collectors);
    return order == 2;
  }

  std::mt19937_64 random{setting("SOAK_SEED", 1)};
  std::uint64_t writers = 0;
  std::uint64_t collectors = 0;
  std::uint64_t recoveries = 0;
};

// scripts/soak runs this for longer.
TEST_F(RandomKills, OfWritersCollectorsAndRecoveriesLoseNothingAcknowledged) {
  for (std::size_t round = 0;
       writers + collectors + recoveries < setting("SOAK_KILLS", 70) && !HasFailure(); ++round) {
    const recording_mode& mode = recording_modes[round % recording_modes.size()];
    SCOPED_TRACE(fmt::format("round {}, {}", round, mode.name));
    write("acknowledged", std::string(8, '\0'));
    bool killed_in_stop = false;
    if (round % 2 == 0)
      kill_own_session(mode);
    else
      killed_in_stop = kill_writer_and_collector(mode);
    for (int attempt = 0; attempt < 3; ++attempt) {
      if (run(words_of(fmt::format("kill_at {} all evtrace recover", 1 + random() % 300))).status ==
          killed)
        ++recoveries;
    }
    tool_output({"recover"});
    expect_no_session_left();
    expect_accounted_for(mode, acknowledged(), killed_in_stop);
    shell_output("rm -f .child*");
  }
  std::cout << writers << " writers, " << collectors << " collectors and " << recoveries
            << " recoveries killed\n";
}

}  // namespace
