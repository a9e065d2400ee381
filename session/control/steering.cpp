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
  fail("the collector of '{}', process {}, has not answered for {} seconds. {}", shared.name(),
       shared.description().collector_process, patience.count(),
       shared.description().settings.target == destination::ring
           ? "Continue it; the ring is in its memory, and would be lost with it"
           : "Its events are left in shared memory: continue it, or kill it and run `evtrace "
             "recover`");
}

void update_session(const std::string& name, const std::function<void(session_filter&)>& change) {
  const registry table;
  const descriptor lock = table.lock();
  const std::size_t slot = find_running(table, name).slot.value();
  session_filter filter = load_filter(table.slot(slot));
  change(filter);
  table.update(slot, filter);
}

snapshot_slip request_snapshot(const std::string& name, const std::string& output, bool overwrite) {
  const pool shared = find_running(registry{}, name).shared;
  if (shared.description().settings.target != destination::ring) {
    fail("'{}' is not a flight recorder (--ring); `evtrace flush` brings its file up to date",
         name);
  }
  session_mailbox& mailbox = shared.area().mailbox;
  if (!shared.try_lock(detail::command_lock_byte) ||
      mailbox.snapshot.asked != mailbox.snapshot.done) {
    fail("another snapshot of '{}' is being saved; try again", name);
  }
  snapshot_slip& slip = mailbox.slip;
  const std::string path = std::filesystem::absolute(output);
  if (path.size() >= slip.path.size()) fail("{}: the path is too long", output);
  detail::set_padded_text(slip.path, path);
  slip.overwrite = overwrite;
  ask_collector(shared, mailbox.snapshot);
  if (slip.failure[0] != '\0') fail("{}", detail::padded_text(slip.failure));
  return slip;
}

}  // namespace evtrace::inline v1::collect
