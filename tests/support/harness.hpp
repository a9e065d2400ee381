#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

// Each test runs in a folder of its own, with a runtime folder of its own.
namespace harness {

using words = std::vector<std::string>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct outcome {
  int status = 0;  ///< As a shell gives it: 128 + the signal if it was killed.
  std::string out;
  std::string err;
};

/// A real process. It is killed if the test ends first.
class child {
 public:
  explicit child(const words& command);
  child(const child&) = delete;
  child& operator=(const child&) = delete;
  ~child();

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  void signal(int number) const;
  void send_line() const;
  void await(const std::string& text) const;
  outcome wait();

 private:
  std::string stem_;
  pid_t pid_ = 0;
  int input_ = -1;
};

/// The end of a page of 'x', behind which nothing can be read.
const char* end_of_readable_memory();

// These are for a test that looks at the status or at the errors.
[[nodiscard]] outcome run(const words& command);
/// The script ends at its first command that fails, also within a pipe.
[[nodiscard]] outcome shell(const std::string& script);
[[nodiscard]] outcome tool(words arguments);

// These do the same, expect success and return what was printed.
std::string run_output(const words& command);
std::string shell_output(const std::string& script);
std::string tool_output(const words& arguments);

/// Runs the writer, which must come to the end of these steps and is then killed.
void write_and_die(const std::string& steps);

/// Fails the test if $EVTRACE_MACHINE_LACKS is set, and does not have this among its words.
void expect_machine_to_lack(const std::string& feature);

/// The only way in which a test may be skipped.
#define SKIP_FOR_LACK_OF(feature)                       \
  do {                                                  \
    harness::expect_machine_to_lack(feature);           \
    GTEST_SKIP() << "this machine lacks " << (feature); \
  } while (false)

/// A program that the build made.
std::string built(const std::string& name);

/// Runs the script where it may mount file systems. Empty where the kernel does not allow that.
[[nodiscard]] std::optional<outcome> shell_with_mounts(const std::string& script);

/// Fails the test after a minute.
void wait_until(const std::function<bool()>& condition);

std::string read(const std::string& path);
void write(const std::string& path, const std::string& content);
std::string runtime_folder();
/// The name of the one file that stays there.
std::string control_file();
words files_in(const std::string& folder);

/// What jq makes of JSON text, without the last newline.
std::string jq(const std::string& filter, const std::string& json);

/// The collector process of a running trace session.
pid_t collector_of(const std::string& session);

/// Kills it, and waits until the session is dead.
void kill_collector(const std::string& session);

/// Stops it as SIGSTOP does, and returns its id once all its threads stand still.
pid_t freeze_collector(const std::string& session);

/// The words of a command line without quotes.
words words_of(const std::string& line);
/// A number from the environment, for the tests that scripts/soak runs for longer.
std::uint64_t setting(const char* variable, std::uint64_t otherwise);

/// The .etl files in a folder, with their paths, in the order of their names.
words traces_in(const std::string& folder = ".");
/// A field of each record of the session's own that has this name, a line each.
std::string own_records(const std::string& trace, const std::string& name,
                        const std::string& filter = ".message");

/// An <Event> of `evtrace decode`.
struct xml_event {
  std::map<std::string, std::string> system;  ///< "Level", and attributes as "Provider.Name".
  std::map<std::string, std::string> data;    ///< A struct's members as "struct.member".
  std::map<std::string, std::string> rendering;
  std::optional<std::string> binary;
};

/// Expects well-formed XML.
std::vector<xml_event> parse_events(const std::string& xml);

/// The events of one provider, through the evtrace program.
std::vector<xml_event> decoded(const std::string& trace, const std::string& provider);

/// What jq makes of one provider's events as JSON, or of all if its name is "*", a line each. With
/// `slurp` the filter gets them as one array.
std::string query_events(const std::string& trace, const std::string& provider,
                         const std::string& filter, bool slurp = false);

/// Expects a clean decoding and, where the build has it, the independent checker's approval.
void expect_valid(const std::string& trace);

/// What a trace holds of test_events.hpp's numbered events, read without going through text.
struct numbered_trace {
  std::map<std::uint32_t, std::vector<std::uint64_t>> numbers;  ///< By writer, in file order.
  std::map<std::uint32_t, std::uint32_t> process_of;
  std::uint64_t events = 0;
  std::uint64_t torn = 0;
  std::uint64_t lost_in_header = 0;
  std::uint64_t overwritten = 0;
  std::map<std::string, std::uint64_t> lost_in_marks;
  std::uint64_t events_before_first_mark = 0;
  bool time_ran_backwards = false;
  words damage;

  /// Whether the writer's numbers are first, first + 1, and so on.
  [[nodiscard]] bool is_unbroken(std::uint32_t writer, std::uint64_t first = 0) const;
};

numbered_trace read_numbered(const words& traces);

}  // namespace harness
