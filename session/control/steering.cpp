#include "session/control/steering.hpp"

#include <filesystem>

#include "session/control/requests.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {

listed_session find_running(const registry& table, const std::string& name) {
  listed_session session = table.find(name);
  if (!session.alive)
    fail("the collector of '{}' has died; `evtrace recover` saves what it left", name);
  return session;
}

void ask_collector(const pool& shared, request_counter& request) {
  constexpr std::chrono::seconds patience{10};
  const reply answer = ask(shared, request, patience);
  if (answer == reply::collector_gone)
    fail("the collector of '{}' has ended; `evtrace recover` saves what it left", shared.name());
  if (answer != reply::timed_out) return;
  fail(
      "the collector of '{}', process {}, has not answered for {} seconds. Its events are left in "
      "shared memory: continue it, or kill it and run `evtrace recover`{}",
      shared.name(), shared.description().collector_process, patience.count(),
      shared.description().settings.target == destination::ring &&
              shared.open_ring_file().bytes().empty()
          ? ", which loses its ring"
          : "");
}

void update_session(const std::string& name,
                    const std::function<void(session_filter&, const pool&)>& change) {
  const registry table;
  const descriptor lock = table.lock();
  const listed_session session = find_running(table, name);
  session_filter filter = load_filter(table.slot(session.slot.value()));
  change(filter, session.shared);
  const auto flush = [&] {
    ask(session.shared, session.shared.area().mailbox.flush, std::chrono::seconds{1});
  };
  // The collector chooses by name too, and must judge what has been written by the old names.
  if (event_choice_of(filter).kind == detail::rule_kind::choose_events) flush();
  table.update(*session.slot, filter);
  if (session.shared.area().relay.process_id != 0) flush();
}

snapshot_request ask_for_snapshot(const pool& shared, const std::string& output, bool overwrite,
                                  const std::function<void(request_counter&)>& ask_and_wait) {
  session_mailbox& mailbox = shared.area().mailbox;
  const std::string path = std::filesystem::absolute(output);
  if (path.size() >= mailbox.slip.path.size()) fail("{}: the path is too long", output);
  detail::set_padded_text(mailbox.slip.path, path);
  mailbox.slip.overwrite = overwrite;
  ask_and_wait(mailbox.snapshot);
  return mailbox.slip;
}

snapshot_request request_snapshot(const std::string& name, const std::string& output,
                                  bool overwrite) {
  const pool shared = find_running(registry{}, name).shared;
  if (shared.description().settings.target != destination::ring) {
    fail("'{}' is not a flight recorder (--ring); `evtrace flush` brings its file up to date",
         name);
  }
  const session_mailbox& mailbox = shared.area().mailbox;
  if (!shared.try_lock(detail::command_lock_byte) ||
      mailbox.snapshot.asked != mailbox.snapshot.done) {
    fail("another snapshot of '{}' is being saved; try again", name);
  }
  const snapshot_request slip = ask_for_snapshot(
      shared, output, overwrite, [&](request_counter& request) { ask_collector(shared, request); });
  if (slip.failure[0] != '\0') fail("{}", detail::padded_text(slip.failure));
  return slip;
}

}  // namespace evtrace::inline v1::collect
