#include "session/hosts/own_recording.hpp"

#include "sdk/linux/endings.hpp"
#include "session/control/orphaned_pools.hpp"
#include "session/control/requests.hpp"
#include "session/control/steering.hpp"
#include "session/hosts/recovery.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::collect {
namespace {

/// A program that keeps crashing must not fill shared memory with pools that nobody recovers.
constexpr std::size_t most_orphans = 8;

constexpr std::chrono::hours as_long_as_the_disk_takes{24 * 365};

/// Completes the traces that earlier runs left at this path. Returns how many other dead sessions
/// there are.
std::size_t recover_earlier_runs(const std::string& folder, const session_description& description,
                                 const teller& tell) {
  std::size_t others = 0;
  for (const pool& orphan : orphaned_pools(folder)) {
    ++others;
    if (!orphan.description().self_recording || orphan.description().path != description.path ||
        !(description.settings.overwrite || description.settings.rotate))
      continue;
    try {
      const recovery_result saved = recover(orphan, {.or_beside = orphan.path()}, own_files());
      if (!saved.path.empty() && saved.path != orphan.path())
        tell(fmt::format("an earlier run crashed; its last events are in {}", saved.path));
      --others;
    } catch (const error& cause) {
      tell(fmt::format("the trace of an earlier run cannot be completed: {}", cause.what()));
    }
  }
  return others;
}

/// In the runtime folder where that works, so that a crash leaves the events behind.
pool make_pool(const detail::connection& link, const session_description& description,
               const teller& tell) {
  const std::uint64_t id = sys::random_number() | 1;
  if (description.path[0] != '\0' && link.control != nullptr &&
      detail::open_runtime_folder(link.folder).folder) {
    try {
      if (recover_earlier_runs(link.folder.c_str(), description, tell) < most_orphans)
        return {link.folder.c_str(), id, description};
    } catch (const error&) {
      return {"", id, description};
    }
  }
  return {"", id, description};
}

}  // namespace

own_recording::private_slot::private_slot(const std::string& path)
    : process{detail::this_process()} {
  if (process == nullptr) fail_with_errno(path, "map the process's tracing state");
  for (index = detail::shared_slots; index < detail::session_slots; ++index) {
    if ((process->state->private_slots_taken.fetch_or(1U << index) >> index & 1) == 0) return;
  }
  fail("{}: this process already runs {} trace sessions of its own", path,
       detail::session_slots - detail::shared_slots);
}

own_recording::private_slot::~private_slot() {
  detail::forget_ended_session(*process, index);
  process->state->private_slots_taken &= ~(1U << index);
}

own_recording::own_recording(const session_description& description, teller on_failure,
                             const teller& tell)
    : slot_{std::string{detail::padded_text(description.path)}},
      pool_{make_pool(*slot_.process->link.load(), description, tell)} {
  const detail::process_block& process = *slot_.process;
  detail::session_slot* const slot = process.slot(slot_.index).slot;
  try {
    mapped_ = detail::pool_reference::own(*process.state, pool_.view(), pool_.id(), 1);
    if (!mapped_) fail("{}: idle threads still hold too many earlier trace sessions", pool_.path());
    pool_.give_up_mapping();
    recording_.emplace(
        pool_, process.slot(slot_.index), own_files(),
        recording_options{.raise_generation = [&process] { process.raise_generation(); }}, tell);
    detail::introduce_process(process, pool_.view(), 1);
  } catch (const std::exception&) {
    pool_.remove(false);
    throw;
  }
  note_other_releases();
  mapped_.install(slot_.index);
  store_filter(process.slot(slot_.index), {});
  slot->id = pool_.id();
  hooks_ = {.disable =
                [&process, slot] {
                  slot->id = 0;
                  process.raise_generation();
                },
            .on_failure = std::move(on_failure)};
  thread_.run([this] { recording_->run(hooks_); });
}

own_recording::~own_recording() { stop(); }

void own_recording::set_filter(const session_filter& filter) const {
  const detail::slot_view view = slot_.process->slot(slot_.index);
  store_filter(view, filter);
  ++view.slot->capture_serial;
  slot_.process->raise_generation();
}

void own_recording::flush() { request(pool_.area().mailbox.flush); }

void own_recording::stop() {
  note_other_releases();
  request(pool_.area().mailbox.stop);
}

void own_recording::note_other_releases() const {
  const char* const binary = detail::binary_of_another_release();
  if (binary == nullptr) return;
  pool_.note_unreached(fmt::format(
      "{} holds another release of evtrace, whose events this trace session does not get; rebuild "
      "both with one release",
      *binary != '\0' ? binary : program_invocation_short_name));
}

snapshot_request own_recording::snapshot(const std::string& path) {
  const std::scoped_lock lock{one_snapshot_at_a_time_};
  return ask_for_snapshot(pool_, path, pool_.description().settings.overwrite,
                          [&](request_counter& counter) {
                            if (ask(pool_, counter, as_long_as_the_disk_takes) != reply::done)
                              fail("{}: the trace session has stopped", path);
                          });
}

void own_recording::request(request_counter& counter) {
  if (is_calling()) {
    post(pool_, counter);
  } else {
    ask(pool_, counter, as_long_as_the_disk_takes);
  }
}

}  // namespace evtrace::inline v1::collect

// Here, so that it is linked into every program that has a session. It takes no lock, because a
// debugger may have stopped the program anywhere.
extern "C" [[gnu::used, gnu::retain]] void evtrace_flush() noexcept {
  using namespace evtrace;
  const detail::process_block* const process = detail::this_process();
  for (std::size_t index = 0; process != nullptr && index < detail::session_slots; ++index) {
    const detail::session_slot* const slot = process->slot(index).slot;
    const std::uint64_t id = slot != nullptr ? slot->id.load() : 0;
    if (id == 0 || process->state->attached[index] == 0) continue;
    if (const auto mapped = detail::pool_reference::to_session(*process, index, id)) {
      const collect::pool shared{mapped->pool};
      ask(shared, shared.area().mailbox.flush, std::chrono::seconds{10});
    }
  }
}
