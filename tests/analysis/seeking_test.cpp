#include <evtrace/session.hpp>
#include <random>
#include <thread>

#include "harness.hpp"
#include "span_events.hpp"

namespace {
using namespace harness;
using spans::Db;

/// Some 20 MB of requests. Now and then one stays open for many buffers.
void record_requests(evtrace::session_options options, bool has_endless_span = false) {
  options.blocking = true;
  options.buffer_size = 8 << 10;
  evtrace::session session{options};
  session.enable<Db>();
  std::mt19937 random{27};
  std::array<evtrace::async_span<Db, spans::Get>, 4> open;
  const std::string key(1500, 'k');
  if (has_endless_span) open[0] = Db::start_async(spans::Get{"endless"});
  for (int number = 0; number < 10'000; ++number) {
    if (random() % 100 == 0) open[1 + random() % 3] = Db::start_async(spans::Get{"long"});
    const auto request = Db::start(spans::Get{key});
    EVTRACE_SCOPE(Db);
    Db::write(spans::Note{number});
    if (number == 3) {
      EVTRACE_SPAN(Db, info, "Early");
    }
  }
  session.stop();
}

/// As much again, with a stall in the middle, and around that a second in which nothing happens.
void record_stall() {
  using namespace std::chrono_literals;
  evtrace::session session{{.path = "t.etl", .blocking = true}};
  session.enable<Db>();
  const std::string key(2000, 'k');
  for (int number = 0; number < 10'000; ++number) {
    if (number == 4500 || number == 5500) std::this_thread::sleep_for(1s);
    evtrace::async_span<Db, spans::Get> job;
    if (number == 5000) job = Db::start_async(spans::Get{"job"});
    EVTRACE_SPAN(Db, info, "Request", key);
    Db::write(spans::Note{number});
    if (number == 5000) std::this_thread::sleep_for(10ms);
  }
}

/// The flags for the time between two requests.
std::string window(const std::string& trace, unsigned first, unsigned last) {
  return shell_output(
      "evtrace sql " + trace +
      " --json --query 'SELECT min(time_ns) AS a, max(time_ns) AS b FROM \"Db/Note\" WHERE number "
      "BETWEEN " +
      std::to_string(first) + " AND " + std::to_string(last) +
      R"(' | sed -E 's/.*:([0-9]+),.*:([0-9]+).*/ --from \1 --to \2/' | tr -d '\n')");
}

/// Of all that the command has read, in percent of the trace.
unsigned long share_read(const std::string& command) {
  return std::stoul(shell_output(
      "(me=$BASHPID; " + command +
      " >out; echo $(($(sed -n 's/^rchar: //p' /proc/$me/io) * 100 / $(cat t*.etl | wc -c))))"));
}

// With --where a reading never seeks, and this condition drops no span.
const std::string without_seeking = " --where 'key!=none'";

TEST(SeekingSpans, AnyWindowHasTheSpansThatAWholeReadingHasThere) {
  std::mt19937 random{3};
  record_requests({.path = "plain.etl"});
  record_requests({.path = "packed.etl", .buffer_size = 8192, .pack = true}, true);
  shell_output("mkdir series");
  record_requests({.path = "series/t.etl", .rotate_size = 3 << 20});
  expect_valid("plain.etl");
  for (const std::string trace : {"plain.etl", "packed.etl", "series"}) {
    for (const unsigned first : {0U, 9990U, static_cast<unsigned>(random() % 9000),
                                 static_cast<unsigned>(random() % 9000)}) {
      const std::string command =
          "evtrace spans " + trace + " --json" + window(trace, first, first + 9);
      const std::string found = shell_output(command);
      EXPECT_GE(std::ranges::count(found, '\n'), 18) << command;
      EXPECT_TRUE(found == shell_output(command + without_seeking)) << command;
      EXPECT_EQ(found.find("endless") != std::string::npos, trace == "packed.etl") << command;
    }
  }
}

TEST(SeekingSpans, EachCommandReadsLittleOfALargeFileAndTheWholeOfItOnce) {
  record_stall();
  const std::string chosen = window("t.etl", 5000, 5000);
  for (const std::string command :
       {"summary", "spans", "explain --slowest Request", "report -o r.html",
        "sql --query 'SELECT count(*) FROM spans'"}) {
    EXPECT_LT(share_read(fmt::format("evtrace {} t.etl{}", command, chosen)), 50U) << command;
    if (command.starts_with("report")) continue;  // It shows the fields of all these spans.
    EXPECT_THAT(share_read("evtrace " + command + " t.etl"),
                testing::AllOf(testing::Ge(85U), testing::Lt(115U)))
        << command;
  }
  const std::string explain = "evtrace explain t.etl --slowest Request" + chosen;
  EXPECT_THAT(shell_output(explain), HasSubstr("around --from and --to, as only that was read"));
  const std::string tree =
      " --json | jq -c '[.start_ns, .duration_ns, .self_ns, .events, .children]'";
  EXPECT_EQ(shell_output(explain + tree), shell_output(explain + without_seeking + tree));
  // The job fills the chosen time, and still does not seem to run all the time.
  EXPECT_EQ(shell_output(explain + " --json | jq -c '.meanwhile[0] | [.name, .reason]'"),
            "[\"Get\",\"rare\"]\n");
}

TEST(SeekingSpans, ANameFromAnotherTimeIsStillKnown) {
  record_requests({.path = "t.etl"});
  const std::string chosen = " t.etl" + window("t.etl", 5000, 5001);
  EXPECT_EQ(shell("evtrace spans --name Early" + chosen).status, 0);
  EXPECT_EQ(
      shell_output("evtrace sql --json --query 'SELECT count(*) AS n FROM \"Db/EarlyStart\"'" +
                   chosen),
      "{\"n\":0}\n");
  EXPECT_THAT(shell("evtrace spans --name Erly" + chosen).err, HasSubstr("Db/Early"));
}

}  // namespace
