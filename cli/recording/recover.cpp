#include <algorithm>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/recording/session_control.hpp"
#include "session/control/other_versions.hpp"

namespace evtrace::inline v1::cli {

std::function<int()> recover_command(command_line& line) {
  const auto name = std::make_shared<std::string>();
  const auto options = std::make_shared<collect::recovery_options>();
  line.value("NAME", "SESSION", *name,
             "A dead trace session, or its file (default: all dead ones)");
  line.value("-o,--output", "FILE", options->other_file,
             "Write what is left to this new file, not to the session's own");
  line.flag("--discard", options->discard, "Free the shared memory without saving its events");
  return [name, options]() -> int {
    if (options->discard && !options->other_file.empty())
      throw usage_error{"give -o or --discard, not both"};
    if (std::error_code missing; std::filesystem::exists(options->other_file, missing))
      fail("{}: exists already; choose another name", options->other_file);
    const collect::registry table;
    if (!name->empty()) {
      recover_session(table, table.find(*name), *options);
      return success;
    }
    if (!options->other_file.empty()) throw usage_error{"-o needs the NAME of one trace session"};
    std::vector<collect::listed_session> dead = table.sessions();
    std::erase_if(dead, [](const collect::listed_session& session) { return session.alive; });
    std::vector<collect::foreign_session> others =
        collect::sessions_of_other_releases(table.folder());
    std::erase_if(others, [](const collect::foreign_session& other) { return other.runs; });
    std::ranges::for_each(others, tell, &collect::foreign_session::advice);
    if (dead.empty() && others.empty()) tell("there is nothing to recover");
    int status = others.empty() ? success : failure;
    for (const collect::listed_session& session : dead) {
      try {
        recover_session(table, session, *options);
      } catch (const std::exception& cause) {
        tell(cause.what());
        status = failure;
      }
    }
    return status;
  };
}

}  // namespace evtrace::inline v1::cli
