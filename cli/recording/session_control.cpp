#include "cli/recording/session_control.hpp"

#include "cli/recording/session_status.hpp"
#include "session/control/requests.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

collect::listed_session find_running(const collect::registry& table, const std::string& name) {
  collect::listed_session session = table.find(name);
  if (!session.alive)
    fail("the collector of '{}' has died; `evtrace recover` saves what it left", name);
  return session;
}

void ask_collector(const collect::pool& shared, collect::request_counter& request) {
  constexpr std::chrono::seconds patience{10};
  const collect::reply answer = collect::ask(shared, request, patience);
  if (answer == collect::reply::collector_gone)
    fail("the collector of '{}' has ended; `evtrace recover` saves what it left", shared.name());
  if (answer != collect::reply::timed_out) return;
  fail("the collector of '{}', process {}, has not answered for {} seconds. {}", shared.name(),
       shared.description().collector_process, patience.count(),
       shared.description().settings.target == collect::destination::ring
           ? "Continue it; the ring is in its memory, and would be lost with it"
           : "Its events are left in shared memory: continue it, or kill it and run `evtrace "
             "recover`");
}

void update_session(const std::string& name,
                    const std::function<void(collect::session_filter&)>& change) {
  const collect::registry table;
  const sys::descriptor lock = table.lock();
  const std::size_t slot = find_running(table, name).slot.value();
  collect::session_filter filter = collect::load_filter(table.slot(slot));
  change(filter);
  table.update(slot, filter);
}

int stop_session(const std::string& name) {
  const collect::registry table;
  const collect::listed_session session = table.find(name);
  if (!session.alive) {
    recover_session(table, session, {});
    return success;
  }
  const collect::session_filter filter = collect::load_filter(table.slot(session.slot.value()));
  ask_collector(session.shared, session.shared.area().mailbox.stop);
  return tell_outcome(table, session.shared, filter);
}

void recover_session(const collect::registry& table, const collect::listed_session& dead,
                     const collect::recovery_options& options) {
  const collect::recovery_result result = collect::recover(table, dead, options);
  if (result.path.empty()) {
    tell(fmt::format("the collector of '{}' had died; its session is removed", dead.shared.name()));
  } else if (!options.other_file.empty()) {
    tell(fmt::format("recovered {} events of '{}' into {}", result.events_added, dead.shared.name(),
                     result.path));
  } else {
    tell(fmt::format("recovered {} events of '{}': {} in {}", result.events_added,
                     dead.shared.name(), counts_text(result.report), result.path));
  }
}

}  // namespace evtrace::inline v1::cli
