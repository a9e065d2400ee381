#include "cli/commands.hpp"
#include "cli/recording/session_arguments.hpp"
#include "cli/recording/session_control.hpp"
#include "session/reach/target.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

namespace {

/// A session stays in the runtime folder where it was started.
void aim_anew(collect::session_filter& filter, const collect::pool& shared) try {
  const collect::target found = collect::find_target(filter.processes);
  aim(filter, found);
  const collect::relay_target& relay = shared.area().relay;
  if (relay.process_id == 0
          ? !found.is_near
          : collect::identity_of(open_runtime_folder(found)) != relay.folder_identity)
    fail("process {} uses the runtime folder {}, and this trace session another; start one for it",
         found.process_id, found.folder);
} catch (const error& cause) {
  const std::string warning = fmt::format("--pid may match nothing: {}", cause.what());
  tell(warning);
  shared.note(warning);
}

}  // namespace

std::function<int()> update_command(command_line& line) {
  struct options {
    std::string name;
    filter_arguments filter;
    bool add = false;
  };
  const auto given = std::make_shared<options>();
  line.value("NAME", "SESSION", given->name, "The trace session", need::required);
  given->filter.declare(line);
  line.flag("--add", given->add, "Keep the providers that -p does not name");
  line.note(
      "Every update, even one that changes nothing, asks providers to write their state again.");
  return [given] {
    collect::update_session(given->name,
                            [&](collect::session_filter& filter, const collect::pool& shared) {
                              given->filter.apply(filter, given->add);
                              if (!given->filter.processes.empty() && !filter.processes.empty())
                                aim_anew(filter, shared);
                            });
    return success;
  };
}

}  // namespace evtrace::inline v1::cli
