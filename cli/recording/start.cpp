#include "cli/commands.hpp"
#include "cli/recording/session_arguments.hpp"
#include "session/hosts/collector_process.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> start_command(command_line& line) {
  const auto name = std::make_shared<std::string>();
  const auto given = std::make_shared<recording_arguments>();
  line.value("NAME", "", *name, "What to call the trace session", need::required);
  given->declare(line);
  line.footer("Example: evtrace start web -o web.etl -p 'Shop*' --level info");
  return [name, given] {
    collect::start_in_background(given->plan(*name));
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
