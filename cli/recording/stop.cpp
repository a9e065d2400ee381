#include "cli/commands.hpp"
#include "cli/recording/session_control.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> stop_command(command_line& line) {
  const auto name = std::make_shared<std::string>();
  line.value("NAME", "SESSION", *name, "The trace session; a dead one is recovered",
             need::required);
  return [name] { return stop_session(*name); };
}

}  // namespace evtrace::inline v1::cli
