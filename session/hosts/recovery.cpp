#include "session/hosts/recovery.hpp"

#include <evtrace/detail/back_end/linux/clock.hpp>

#include "session/collector.hpp"
#include "session/control/session_description.hpp"
#include "session/ring/ring_sink.hpp"
#include "support/fail.hpp"
#include "writer/files/file_names.hpp"
#include "writer/files/series.hpp"
#include "writer/sinks/compressing_sink.hpp"
#include "writer/sinks/file_sink.hpp"

namespace evtrace::inline v1::collect {
namespace {

class recovery {
 public:
  recovery(const pool& dead, const recovery_options& options, file_store& files)
      : pool_{dead}, options_{options}, files_{files} {}

  recovery_result run() {
    const bool can_write = !options_.discard && pool_.area().checkpoints_made != 0;
    const destination target = session_.settings.target;
    // A ring that was in the collector's memory has left less than its last saving holds.
    const bool ring_has_file =
        !(own_path_ + snapshots_.stem).empty() &&
        (session_.self_recording || pool_.header().last_process_token != 0) &&
        (!ring_.empty() || pool_.area().ring.save_began == 0);
    if (can_write && target == destination::ring &&
        (ring_has_file || !options_.other_file.empty())) {
      save_ring();
    } else if (can_write && (target == destination::file || !options_.other_file.empty())) {
      complete_file();
    } else {
      if (!options_.discard && !pool_.path().empty()) remove_empty_first_file();
      writers_have_left_ = chunk_table{pool_}.close() == 0;
    }
    if (went_beside_) keep_newest(files_, crashed_series(options_.or_beside), crashed_traces_kept);
    result_.ring_was_lost =
        target == destination::ring && ring_.empty() && !options_.discard && last_.events != 0;
    result_.report = pool_.report();
    pool_.remove(writers_have_left_);
    return result_;
  }

 private:
  /// The collector may have died between making it and writing its header.
  void remove_empty_first_file() {
    const std::vector<std::uint32_t> numbers =
        session_.settings.rotate ? files_.numbers(own_path_) : std::vector<std::uint32_t>{};
    remove_if_shorter(files_, numbered_path(own_path_, numbers.empty() ? 0 : numbers.back()),
                      session_.settings.buffer_size);
  }

  std::string path_instead(const std::string& fault) {
    if (options_.or_beside.empty()) {
      fail("{}; `evtrace recover '{}'` can write the rest to another file (-o), or --discard it",
           fault, pool_.name());
    }
    went_beside_ = true;
    return next_in_series(files_, crashed_series(options_.or_beside));
  }

  std::unique_ptr<file_sink> open_file() {
    result_.path = options_.other_file;
    if (result_.path.empty()) {
      try {
        result_.path = numbered_path(own_path_, last_.position.file_number);
        return std::make_unique<file_sink>(files_, session_.files(), last_.position, open_);
      } catch (const error& cause) {
        result_.path = path_instead(cause.what());
      }
    }
    session_description other =
        describe_session(pool_.name(), result_.path,
                         {.buffer_size = session_.settings.buffer_size,
                          .self_describing = session_.settings.self_describing,
                          .form = session_.settings.form});
    other.collector_process = session_.collector_process;
    other.self_recording = session_.self_recording;
    auto file = std::make_unique<file_sink>(files_, other.files(), last_.position.anchor);
    // Checkpoints will refer to this file, and another attempt must look there.
    pool_.area().description = other;
    return file;
  }

  void complete_file() {
    const std::unique_ptr<sink> output =
        compressed_if_asked(open_file(), session_.settings.form, session_.settings.buffer_size);
    collector work{pool_, *output, open_, {}, {.own_pid_namespace = options_.own_pid_namespace}};
    writers_have_left_ = work.finish();
    if (const std::string failure = output->current_state().failure; !failure.empty())
      throw error{failure};
    result_.events_added = work.output().totals().events - last_.events;
  }

  /// A later run's trace may have taken its place.
  bool holds_another_trace(const std::string& path) try {
    std::array<std::byte, 512> start{};
    const std::size_t size = files_.open(path, {.mode = etl::open_mode::resume})->read(0, start);
    if (size == 0) return false;
    const std::int64_t began = etl::logfile_header{std::span{start}.first(size), path}
                                   .without_clock_step()
                                   .back.start_time;
    return began < last_.position.anchor.filetime ||
           began > last_.position.anchor.filetime_of(
                       std::max(last_.last_time, pool_.area().ring.recovered_until));
  } catch (const error&) {
    return !can_create(path);
  }

  bool can_create(const std::string& path) try {
    return files_.open(path, {.mode = etl::open_mode::create}) != nullptr;
  } catch (const error&) {
    return false;
  }

  void save_ring() {
    result_.path = options_.other_file;
    const bool as_snapshot = result_.path.empty() && own_path_.empty();
    if (as_snapshot) result_.path = next_in_series(files_, snapshots_.series(trigger_kind::crash));
    if (result_.path.empty()) {
      result_.path =
          holds_another_trace(own_path_)
              ? path_instead(own_path_ + ": is no longer the file that the trace session wrote")
              : own_path_;
    }
    auto owned = std::make_unique<ring_sink>(pool_, ring_, last_);
    const ring_sink& ring = *owned;
    const std::unique_ptr<sink> output = compressed_if_asked(
        std::move(owned), session_.settings.form, session_.settings.buffer_size);
    collector work{pool_, *output, open_, {}, {.own_pid_namespace = options_.own_pid_namespace}};
    writers_have_left_ = work.finish();
    catalog types{pool_.view()};
    types.reload();
    ring_snapshot last = ring.snapshot(types, work.output().totals());
    last.totals.crashes = UINT64_MAX;  // Its segments have the counts of the collector that died.
    if (result_.path == own_path_) pool_.area().ring.recovered_until = last.totals.time;
    const saved_snapshot saved =
        last.save(files_, result_.path, result_.path == own_path_ && options_.other_file.empty(),
                  pool_.area().mailbox.buffers_saved);
    if (!saved.failure.empty()) throw error{saved.failure};
    if (as_snapshot) keep_newest(files_, snapshots_.series(trigger_kind::crash), snapshots_.keep);
    result_.events_added = saved.events;
    pool_.area().status.events = saved.events;
    pool_.area().status.bytes = saved.bytes;
  }

  const pool& pool_;
  const recovery_options& options_;
  file_store& files_;
  mapping ring_file_ = options_.ring_file ? mapping{} : pool_.open_ring_file();
  std::span<std::byte> ring_ = options_.ring_file.value_or(ring_file_.bytes());
  session_description session_ = pool_.description();
  std::string own_path_ = pool_.path();
  snapshot_policy snapshots_ = crash_snapshots_of(pool_);
  checkpoint last_ = pool_.area().checkpoints[pool_.area().checkpoints_made % 2];
  etl::buffer open_{session_.settings.buffer_size, session_.settings.form.is_packed};
  recovery_result result_{};
  bool writers_have_left_ = false;
  bool went_beside_ = false;
};

}  // namespace

snapshot_policy crash_snapshots_of(const pool& dead) {
  const std::string stem{detail::padded_text(dead.area().options.snapshot_stem)};
  if (stem.empty()) return {};
  return {{{trigger_kind::crash}}, stem, dead.area().options.snapshots_to_keep};
}

recovery_result recover(const pool& dead, const recovery_options& options, file_store& files,
                        const std::function<void()>& once_certain) {
  if (!dead.try_lock(detail::collector_lock_byte))
    fail("the trace session '{}' is running; stop it instead", dead.name());
  if (const auto counter = dead.view().settings.cycle_counter;
      counter != detail::cycle_counter_kind::none && !dead.view().counts_own_cycles() &&
      !options.discard) {
    fail("the trace session '{0}' counts {1} cycles; recover it with an evtrace for {1}",
         dead.name(), counter == detail::cycle_counter_kind::x86_64 ? "x86-64" : "aarch64");
  }
  if (once_certain) once_certain();
  return recovery{dead, options, files}.run();
}

}  // namespace evtrace::inline v1::collect
