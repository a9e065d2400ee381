#include "session/hosts/dead_sessions.hpp"

#include "session/reach/relayed_recovery.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {

recovery_result recover(const registry& table, const listed_session& dead,
                        const recovery_options& options, file_store& files) {
  const auto withdraw = [&] {
    if (!dead.slot) return;
    dead.shared.header().lost[index_of(loss_cause::not_attached)].count +=
        table.slot(*dead.slot).slot->not_attached.exchange(0);
    table.withdraw(*dead.slot, dead.shared.id());
  };
  if (dead.shared.area().relay.process_id == 0)
    return recover(dead.shared, options, files, withdraw);
  if (!dead.shared.try_lock(detail::collector_lock_byte))
    fail("the trace session '{}' is running; stop it instead", dead.shared.name());
  const recovery_result result = recover_through_envoy(dead.shared, options);
  withdraw();
  dead.shared.remove(true);
  return result;
}

std::string removal_text(const pool& dead, const recovery_result& result) {
  const std::string failure = dead.report().error;
  std::string text = failure.empty() ? fmt::format("the collector of '{}' had died", dead.name())
                                     : fmt::format("'{}' had ended: {}", dead.name(), failure);
  text += "; its session is removed";
  if (dead.description().settings.target == destination::ring) text += ", with its ring";
  if (result.out_of_reach)
    text +=
        ". What it left in shared memory has gone with the process that it recorded, or is out of "
        "reach until the session is started for its successor";
  return text;
}

cleared_way make_way(const registry& table, const session_description& wanted, file_store& files,
                     const teller& tell) {
  std::string holders;
  bool follows_crash = false;
  for (const listed_session& other : table.sessions()) {
    const session_description& theirs = other.shared.description();
    const bool same_name =
        equal_ignoring_case(other.shared.name(), detail::padded_text(wanted.name));
    const bool same_file = theirs.path == wanted.path && theirs.path[0] != '\0';
    if (other.alive) {
      if (same_name)
        fail("the trace session '{}' is already running, as process {}", other.shared.name(),
             theirs.collector_process);
      if (same_file)
        fail("{}: the trace session '{}' is writing this file", other.shared.path(),
             other.shared.name());
      holders += fmt::format("{}{} (process {})", holders.empty() ? "" : ", ", other.shared.name(),
                             theirs.collector_process);
    } else if (same_name || same_file || (other.slot && !table.free_slot())) {
      const recovery_result saved =
          recover(table, other,
                  {.or_beside =
                       std::string{same_name || same_file ? detail::padded_text(wanted.path) : ""}},
                  files);
      follows_crash = follows_crash || same_file;
      if (saved.ring_was_lost && !saved.path.empty())
        tell(fmt::format("'{}': {}", other.shared.name(), lost_ring_text));
      tell(saved.path.empty()
               ? removal_text(other.shared, saved)
               : fmt::format("the collector of '{}' had died; {} now in {}", other.shared.name(),
                             counted(saved.events_added, "more event is", "more events are"),
                             saved.path));
    }
  }
  if (const auto index = table.free_slot()) return {*index, follows_crash};
  fail("all {} trace sessions are in use; stop one of: {}", detail::shared_slots, holders);
}

}  // namespace evtrace::inline v1::collect
