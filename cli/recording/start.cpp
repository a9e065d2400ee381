#include "cli/commands.hpp"
#include "cli/recording/session_arguments.hpp"
#include "cli/recording/session_status.hpp"
#include "session/hosts/collector_process.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> start_command(command_line& line) {
  const auto name = std::make_shared<std::string>();
  const auto given = std::make_shared<recording_arguments>();
  line.value("NAME", "", *name, "What to call the trace session", need::required);
  const auto foreground = std::make_shared<bool>();
  given->declare(line);
  line.flag("--foreground", *foreground,
            "Stay until the session is stopped, as SIGTERM or Ctrl-C does; for a service manager");
  line.config_file();
  return [name, given, foreground]() -> int {
    if (!*foreground) {
      collect::start_in_background(given->plan(*name));
      return success;
    }
    const auto ended = collect::run_in_foreground(given->plan(*name));
    return tell_outcome(ended->shared(), ended->final_filter());
  };
}

}  // namespace evtrace::inline v1::cli
