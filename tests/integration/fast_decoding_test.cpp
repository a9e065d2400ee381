#include <evtrace/session.hpp>
#include <filesystem>
#include <random>
#include <thread>

#include "harness.hpp"
#include "support/pipeline.hpp"
#include "test_events.hpp"

namespace {
using namespace harness;

void serve_request(int number, const evtrace::guid& lasting) {
  EVTRACE_SCOPE(Tests);
  {
    const evtrace::activity_scope resumed{lasting};
    EVTRACE_LOG(Tests, info, "before %d", number);
  }
  EVTRACE_SPAN(Tests, info, "Request", number);
  EVTRACE_LOG(Tests, info, "inside %s", text_for(static_cast<std::uint64_t>(number)));
  write_numbered(0, 1, static_cast<std::uint64_t>(number));
}

/// Threads come and go, so that names and formats stand all through the file. One stays in a single
/// activity, and another leaves it half-way.
void record_busy_trace(const std::string& path, bool compress) {
  evtrace::session session{
      {.path = path, .buffer_size = 4096, .blocking = true, .compress = compress}};
  session.enable<Tests>();
  const evtrace::guid lasting = evtrace::new_activity_id();
  std::optional<evtrace::activity_scope> half_way{std::in_place};
  for (int round = 0; round < 8; ++round) {
    std::jthread other{[&] {
      for (int i = 0; i < 150; ++i) serve_request(i, lasting);
    }};
    for (int i = 0; i < 150; ++i) EVTRACE_LOG(Tests, info, "main %d", i);
    other.join();
    if (round == 4) half_way.reset();
    if (round % 3 == 0) session.flush();
  }
}

TEST(Concurrency, DecodingOnAllCoresGivesTheBytesOfOne) {
  record_busy_trace("t.etl", true);
  for (const std::string job : {"decode --format text", "decode --format xml", "decode --json",
                                "decode --format csv --event Request", "summary", "spans"}) {
    const outcome result = run({"sh", "-ec",
                                R"sh(evtrace $0 t.etl >all; test -s all
                                     taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') evtrace $0 t.etl | cmp - all)sh",
                                job});
    EXPECT_EQ(result.status, 0) << job << ": " << result.out << result.err;
  }
  EXPECT_THAT(shell("evtrace decode t.etl >/dev/full").err, HasSubstr("No space left"));
}

TEST(Concurrency, ExportsOnAllCoresGiveTheBytesOfOne) {
  {
    // Several row groups, and several compressed packets.
    evtrace::session session{{.path = "t.etl", .blocking = true}};
    session.enable<Tests>();
    const std::string text(1000, 'x');
    for (int i = 0; i < 10'000; ++i) EVTRACE_LOG(Tests, info, "%d %s", i, text);
  }
  run_output({"sh", "-ec", R"sh(
    for format in parquet pftrace; do
      evtrace export t.etl --format $format -o all.$format
      taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') evtrace export t.etl --format $format -o one.$format
      diff -r all.$format one.$format
    done)sh"});
  EXPECT_GT(std::filesystem::file_size("all.pftrace"), 50'000U);
}

TEST(Concurrency, APipelineDeliversInOrderAndHandsOnAFailure) {
  for (const int failing : {-1, 0, 1, 700}) {
    std::array<int, 6> held{};
    int filled = 0;
    std::vector<int> delivered;
    const evtrace::pipeline_stages stages{
        [&](std::size_t thread) { return (held.at(thread) = filled++) < 999; },
        [&](std::size_t thread) {
          if (held.at(thread) == failing) throw std::runtime_error{"failed"};
          if (held.at(thread) % 7 == 0) std::this_thread::yield();
        },
        [&](std::size_t thread) { delivered.push_back(held.at(thread)); }};
    if (failing < 0) {
      evtrace::run_pipeline(held.size(), stages);
      EXPECT_EQ(delivered.size(), 1000U);
    } else {
      EXPECT_THROW(evtrace::run_pipeline(held.size(), stages), std::runtime_error);
      EXPECT_LE(std::ssize(delivered), failing);
    }
    for (std::size_t i = 0; i < delivered.size(); ++i) ASSERT_EQ(delivered[i], static_cast<int>(i));
  }
}

std::string time_in(const std::string& json_line) { return json_line.substr(9, 30); }

TEST(Seeking, AnyWindowHasTheEventsThatAWholeReadingHasThere) {
  std::mt19937 random{5};
  for (const bool compress : {false, true}) {
    const std::string path = compress ? "packed.etl" : "plain.etl";
    record_busy_trace(path, compress);
    expect_valid(path);
    words lines;
    std::istringstream whole{tool_output({"decode", path, "--json", "-p", "Tests"})};
    for (std::string line; std::getline(whole, line);) lines.push_back(line);
    for (int round = 0; round < 25; ++round) {
      const std::size_t first = random() % (lines.size() - 200);
      const std::string from = time_in(lines[first]);
      const std::string to = time_in(lines[first + random() % 200]);
      std::string expected;
      for (const std::string& line : lines) {
        if (time_in(line) >= from && time_in(line) <= to) expected += line + "\n";
      }
      ASSERT_TRUE(tool_output({"decode", path, "--json", "--from", from, "--to", to}) == expected)
          << path << " " << from << " " << to;
    }
  }
}

TEST(Seeking, ABuffersDamagedTimeLosesNoEvent) {
  record_busy_trace("t.etl", false);
  const std::string whole = tool_output({"decode", "t.etl", "--json", "--from", "0.000001s"});
  std::string bytes = read("t.etl");
  const std::size_t mark = bytes.find("EVTSOLO1", bytes.size() / 2);
  ASSERT_NE(mark, std::string::npos);
  bytes.replace(mark - 0x38 + 0x10, 8, 8, '\0');
  write("t.etl", bytes);
  EXPECT_TRUE(tool_output({"decode", "t.etl", "--json", "--from", "0.000001s"}) == whole);
}

TEST(Seeking, ReadsFewBuffersOfALargeFile) {
  record_busy_trace("t.etl", false);
  const outcome result = shell(R"(set -e
    time=$(evtrace decode t.etl --json -p Tests | sed -n 5000p | jq -r .time)
    loads() { ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e pread64 evtrace decode t.etl "$@" >out; grep -Ec '= [0-9]{4}$' calls; }
    few=$(loads --from $time --to $time) all=$(loads)
    echo $few $all; test $((few * 5)) -lt $all)");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

}  // namespace
