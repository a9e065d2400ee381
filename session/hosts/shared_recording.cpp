#include "session/hosts/shared_recording.hpp"

#include <utility>

#include "session/control/requests.hpp"
#include "session/control/session_description.hpp"
#include "session/hosts/recovery.hpp"
#include "session/sinks/compressing_sink.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {

shared_recording::shared_recording(const session_plan& plan,
                                   const std::function<void(const std::string&)>& tell) {
  check_session_name(plan.name);
  check_size(plan.filter);
  const session_description description = describe_session(plan.name, plan.path, plan.settings);
  const descriptor lock = table_.lock();
  slot_ = make_way(description, tell);
  pool_.emplace(table_.folder(), sys::random_number() | 1, description);
  try {
    open_.emplace(description.settings.buffer_size);
    make_sink(description);
    table_.slot(slot_).slot->not_attached = 0;
    collector_.emplace(*pool_, *sink_, *open_, table_.slot(slot_).slot);
    // So that a file which cannot be written shows now, and not when the recording is needed.
    if (snapshot_saver_ && !plan.path.empty())
      snapshot().save(pool_->path(), plan.settings.overwrite, pool_->area().mailbox.buffers_saved);
  } catch (const std::exception&) {
    pool_->remove(false);
    throw;
  }
  table_.publish(slot_, pool_->id(), plan.filter, plan.descendants_only ? sys::process_id() : 0);
}

std::size_t shared_recording::make_way(const session_description& wanted,
                                       const std::function<void(const std::string&)>& tell) const {
  std::string holders;
  for (const listed_session& other : table_.sessions()) {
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
    } else if (same_name || same_file || (other.slot && !table_.free_slot())) {
      const recovery_result saved =
          recover(table_, other, {.discard = same_file && wanted.settings.overwrite});
      tell(fmt::format("the collector of '{}' had died; {}", other.shared.name(),
                       saved.path.empty() ? "its session is removed"
                                          : fmt::format("{} more events are now in {}",
                                                        saved.events_added, saved.path)));
    }
  }
  if (const auto index = table_.free_slot()) return *index;
  fail("all {} trace sessions are in use; stop one of: {}", detail::shared_slots, holders);
}

void shared_recording::make_sink(const session_description& description) {
  if (description.settings.target == destination::ring) {
    sink_ = std::make_unique<ring_sink>(description, anchor_now());
    snapshot_saver_.emplace("evtrace-save");
  } else if (description.settings.target == destination::live) {
    sink_ = std::make_unique<live_sink>(anchor_now());
  } else {
    sink_ = compressed_if_asked(std::make_unique<file_sink>(description, anchor_now()),
                                description.settings);
  }
}

void shared_recording::run() noexcept {
  service_hooks hooks{.disable = [this] {
    final_filter_ = load_filter(table_.slot(slot_));
    table_.withdraw(slot_, pool_->id());
  }};
  if (snapshot_saver_) {
    hooks.after_round = [this](std::uint32_t asked) { serve_snapshot(asked); };
    hooks.after_finish = [this] {
      snapshot_saver_->wait();
      if (pool_->path().empty()) return;
      const ring_snapshot last = snapshot();
      collector_area& area = pool_->area();
      area.status.bytes = last.save(pool_->path(), true, area.mailbox.buffers_saved);
      area.status.overwritten = last.overwritten;
    };
  }
  serve(*pool_, *collector_, hooks);
}

void shared_recording::request_stop() const noexcept { post(*pool_, pool_->area().mailbox.stop); }

ring_snapshot shared_recording::snapshot() const {
  return static_cast<const ring_sink&>(*sink_).snapshot(*open_, collector_->types(),
                                                        collector_->time(), collector_->events(),
                                                        collector_->total_lost());
}

void shared_recording::serve_snapshot(std::uint32_t asked) {
  if (std::exchange(snapshots_taken_, asked) == asked) return;
  session_mailbox& mailbox = pool_->area().mailbox;
  snapshot_saver_->run([&mailbox, asked, taken = snapshot(),
                        path = std::string{detail::padded_text(mailbox.slip.path)},
                        overwrite = mailbox.slip.overwrite] {
    snapshot_slip& slip = mailbox.slip;
    slip.failure = {};
    try {
      taken.save(path, overwrite, mailbox.buffers_saved);
    } catch (const std::exception& cause) {
      detail::set_padded_text(slip.failure, cause.what());
    }
    slip.complete_from = taken.identity.anchor.filetime_of(taken.complete_from);
    slip.events = taken.events;
    slip.overwritten = taken.overwritten;
    slip.lost = taken.lost;
    answer(mailbox.snapshot, asked);
  });
}

}  // namespace evtrace::inline v1::collect
