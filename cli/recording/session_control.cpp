#include "cli/recording/session_control.hpp"

#include "cli/recording/session_status.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

int stop_session(const std::string& name) {
  const collect::registry table;
  const collect::listed_session session = table.find(name);
  if (!session.alive) {
    recover_session(table, session, {});
    return success;
  }
  const collect::session_filter filter = collect::load_filter(table.slot(session.slot.value()));
  collect::ask_collector(session.shared, session.shared.area().mailbox.stop);
  return tell_outcome(session.shared, filter);
}

void recover_session(const collect::registry& table, const collect::listed_session& dead,
                     const collect::recovery_options& options) {
  const collect::recovery_result result = collect::recover(table, dead, options);
  if (result.ring_was_lost && !result.path.empty())
    tell(fmt::format("'{}': {}", dead.shared.name(), collect::lost_ring_text));
  if (result.path.empty()) {
    tell(removal_text(dead.shared, result));
  } else if (!options.other_file.empty()) {
    tell(fmt::format("recovered {} of '{}' into {}", counted(result.events_added, "event"),
                     dead.shared.name(), result.path));
  } else {
    tell(fmt::format("recovered {} of '{}': {} in {}", counted(result.events_added, "event"),
                     dead.shared.name(), counts_text(result.report), result.path));
  }
}

}  // namespace evtrace::inline v1::cli
