#include "session/hosts/recovery.hpp"

#include <evtrace/detail/back_end/linux/clock.hpp>

#include "session/collector.hpp"
#include "session/control/file_names.hpp"
#include "session/control/session_description.hpp"
#include "session/sinks/compressing_sink.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {

recovery_result recover(const registry& table, const listed_session& dead,
                        const recovery_options& options) {
  const pool& shared = dead.shared;
  if (!shared.try_lock(detail::collector_lock_byte))
    fail("the trace session '{}' is running; stop it instead", shared.name());
  if (shared.view().settings.cycle_counter != 0 && !detail::reads_cycle_counter && !options.discard)
    fail("the trace session '{}' counts x86-64 cycles; recover it with an evtrace for x86-64",
         shared.name());
  if (shared.header().collector_version > collector_version && !options.discard)
    fail("the trace session '{}' was started by a later evtrace; recover it with that one",
         shared.name());
  collector_area& area = shared.area();
  if (dead.slot) {
    const std::uint64_t unattached = table.slot(*dead.slot).slot->not_attached.exchange(0);
    area.checkpoints[area.checkpoints_made % 2].lost[index_of(loss_cause::not_attached)] +=
        unattached;
    table.withdraw(*dead.slot, shared.id());
  }
  session_description session = shared.description();
  const bool has_file = session.settings.target == destination::file;
  if (options.discard || area.checkpoints_made == 0 || (!has_file && options.other_file.empty())) {
    shared.remove(chunk_table{shared}.close() == 0);
    return {};
  }

  const checkpoint last = area.checkpoints[area.checkpoints_made % 2];
  etl::buffer open{session.settings.buffer_size};
  std::unique_ptr<file_sink> file;
  recovery_result result{options.other_file};
  if (options.other_file.empty()) {
    result.path = numbered_path(shared.path(), last.position.file_number);
    try {
      file = std::make_unique<file_sink>(session, last.position, open);
    } catch (const error& cause) {
      fail("{}; `evtrace recover '{}'` can write the rest to another file (-o), or --discard it",
           cause.what(), shared.name());
    }
  } else {
    session = describe_session(shared.name(), options.other_file,
                               {.buffer_size = session.settings.buffer_size,
                                .self_describing = session.settings.self_describing,
                                .compress = session.settings.compress});
    file = std::make_unique<file_sink>(session, last.position.anchor);
    // Checkpoints will refer to this file, and another attempt must look there.
    area.description = session;
  }
  const std::unique_ptr<sink> output = compressed_if_asked(std::move(file), session.settings);
  collector work{shared, *output, open, nullptr};
  const bool writers_have_left = work.finish();
  if (const std::string failure = output->current_state().failure; !failure.empty())
    throw error{failure};
  result.events_added = work.events() - last.events;
  result.report = shared.report();
  shared.remove(writers_have_left);
  return result;
}

}  // namespace evtrace::inline v1::collect
