#include "cli/commands.hpp"
#include "cli/recording/session_control.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> flush_command(command_line& line) {
  const auto name = std::make_shared<std::string>();
  line.value("NAME", "SESSION", *name, "The trace session", need::required);
  return [name] {
    const collect::listed_session session = collect::find_running(collect::registry{}, *name);
    collect::ask_collector(session.shared, session.shared.area().mailbox.flush);
    if (const std::string cause = session.shared.report().error; !cause.empty()) throw error{cause};
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
