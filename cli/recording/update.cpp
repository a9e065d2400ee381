#include "cli/commands.hpp"
#include "cli/recording/session_arguments.hpp"
#include "cli/recording/session_control.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> update_command(command_line& line) {
  struct options {
    std::string name;
    filter_arguments filter;
    bool add = false;
  };
  const auto given = std::make_shared<options>();
  line.value("NAME", "", given->name, "The trace session", need::required);
  given->filter.declare(line);
  line.flag("--add", given->add, "Keep the providers that -p does not name");
  line.footer(
      "Every update, even one that changes nothing, asks providers to write their state again.");
  return [given] {
    collect::update_session(given->name, [&](collect::session_filter& filter) {
      given->filter.apply(filter, given->add);
    });
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
