#include <csignal>
#include <random>
#include <thread>

#include "harness.hpp"

namespace {
using namespace harness;

constexpr std::uint32_t witness = 1'000'000;

/// One writer is known to have run from start to end meanwhile. The others may be cut at either.
void expect_whole_runs(const std::string& path) {
  numbered_trace trace = read_numbered({path});
  EXPECT_TRUE(trace.torn == 0 && trace.damage.empty());
  for (const auto& [writer, numbers] : trace.numbers)
    EXPECT_TRUE(trace.is_unbroken(writer, numbers.front()));
  EXPECT_EQ(trace.numbers[witness].size(), 100U);
}

// scripts/soak runs this for longer.
TEST(Soak, WritersKilledAtRandomWhileSessionsComeAndGoLoseNothingAcknowledged) {
  const auto writers = static_cast<std::uint32_t>(setting("SOAK_WRITERS", 100));
  std::mt19937_64 random{setting("SOAK_SEED", 1)};
  tool_output({"start", "steady", "-o", "steady.etl", "--blocking-deadline", "60"});
  std::jthread churn{[](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      tool_output({"start", "brief", "-o", "brief.etl", "--overwrite", "--buffers", "8",
                   "--blocking-deadline", "60"});
      run_output({"writer", "id", std::to_string(witness), "count", "100"});
      tool_output({"stop", "brief"});
      expect_whole_runs("brief.etl");
    }
  }};

  const auto acknowledged_now = [] {
    return *reinterpret_cast<const std::uint64_t*>(read("acknowledged").data());
  };
  std::vector<std::uint64_t> acknowledged;
  for (std::uint32_t writer = 0; writer < writers; ++writer) {
    write("acknowledged", std::string(8, '\0'));
    child victim{{"writer", "id", std::to_string(writer), "acknowledge", "acknowledged"}};
    // One in four dies while it starts up and attaches.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    while (writer % 4 != 0 && acknowledged_now() == 0)
      ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    std::this_thread::sleep_for(
        std::chrono::microseconds{random() % (writer % 4 == 0 ? 3000 : 300)});
    victim.signal(SIGKILL);
    victim.wait();
    acknowledged.push_back(acknowledged_now());
  }
  churn = {};

  EXPECT_THAT(tool({"stop", "steady"}).err, HasSubstr(" 0 lost"));
  numbered_trace trace = read_numbered({"steady.etl"});
  for (std::uint32_t writer = 0; writer < writers; ++writer) {
    EXPECT_THAT(trace.numbers[writer].size(),
                testing::AnyOf(acknowledged[writer], acknowledged[writer] + 1));
    EXPECT_TRUE(trace.is_unbroken(writer));
  }
  EXPECT_FALSE(trace.numbers[witness].empty()) << "no brief session ran";
  EXPECT_EQ(trace.torn, 0U);
  EXPECT_THAT(files_in(runtime_folder()), ElementsAre(control_file()));
  std::cout << writers << " writers killed, " << trace.events << " events checked\n";
}

}  // namespace
