#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/recording/session_arguments.hpp"
#include "cli/recording/session_status.hpp"
#include "session/hosts/command_recording.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

namespace {

constexpr int not_found_status = 127;
constexpr int not_executable_status = 126;

int refuse_to_run(const std::string& program, int code) {
  tell(fmt::format("{}: cannot run: {}", program, std::generic_category().message(code)));
  return code == ENOENT ? not_found_status : not_executable_status;
}

int record(collect::session_plan plan, const arguments& command) {
  if (command.empty()) throw usage_error{"give the command to run, after --"};
  // Before --overwrite costs an older trace.
  if (const int code = collect::supervisor::obstacle(command[0]))
    return refuse_to_run(command[0], code);
  collect::command_recording work{std::move(plan)};
  const auto [spawn_error, status] = work.run(command);
  if (spawn_error != 0) return refuse_to_run(command[0], spawn_error);
  const collect::shared_recording& recording = work.recording();
  tell_outcome(recording.shared(), recording.final_filter());
  return status;
}

}  // namespace

std::function<int()> record_command(command_line& line) {
  const auto given = std::make_shared<recording_arguments>();
  const auto command = std::make_shared<arguments>();
  given->declare(line);
  line.verbatim_tail("COMMAND", *command, "The command and its arguments, after --");
  line.note("The exit status is the command's.");
  return [given, command] {
    if (given->output.empty() && given->snapshots.triggers.empty())
      throw usage_error{"give the file to write with -o FILE"};
    return record(given->plan(fmt::format("record-{}", ::getpid()), "record"), *command);
  };
}

}  // namespace evtrace::inline v1::cli
