#include "cli/commands.hpp"
#include "cli/recording/session_control.hpp"
#include "cli/recording/session_status.hpp"
#include "session/control/requests.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> query_command(command_line& line) {
  const auto name = std::make_shared<std::string>();
  const auto json = std::make_shared<bool>();
  line.value("NAME", "SESSION", *name, "The trace session", need::required);
  line.flag("--json", *json, "Print a JSON object");
  return [name, json] {
    const collect::registry table;
    const collect::listed_session session = table.find(*name);
    // For counts that are up to date. A collector that does not answer has left older ones.
    if (session.alive)
      collect::ask(session.shared, session.shared.area().mailbox.flush, std::chrono::seconds{1});
    print(*json ? status_json(table, session) + "\n" : status_text(table, session));
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
