#include <algorithm>

#include "cli/commands.hpp"
#include "cli/recording/session_status.hpp"
#include "session/control/other_versions.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> list_command(command_line& line) {
  const auto json = std::make_shared<bool>();
  line.flag("--json", *json, "Print a JSON array");
  return [json] {
    const collect::registry table;
    std::ranges::for_each(collect::sessions_of_other_releases(table.folder()), tell,
                          &collect::foreign_session::advice);
    if (*json) {
      std::string items;
      for (const collect::listed_session& session : table.sessions())
        items += (items.empty() ? "" : ",\n") + status_json(table, session);
      print("[" + items + "]\n");
    } else if (const std::string text = sessions_text(table); text.empty()) {
      tell("no trace session is running");
    } else {
      print(text);
    }
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
