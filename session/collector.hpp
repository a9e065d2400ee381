#pragma once

#include <deque>

#include "sdk/shm/control_layout.hpp"
#include "session/drain/event_screen.hpp"
#include "session/drain/merger.hpp"
#include "session/drain/process_watch.hpp"
#include "session/drain/schema_recycler.hpp"
#include "writer/encode/encoder.hpp"

namespace evtrace::inline v1::collect {

/// An event that has gone into the trace, or would have but for sampling.
struct seen_event {
  const writer_context& writer;
  const pending_event& event;
  std::uint64_t time;
  bool is_left_out;
  open_span_list::entry* span;  ///< That it begins or ends, or null.
};

/// They are called on the collector's thread. Each may be empty.
struct collector_hooks {
  std::function<void(const seen_event&)> after_event{};
  std::function<void(const process_ending&, std::uint64_t time)> after_ending{};
  std::function<void()> between_segments{};
  std::function<void()> after_segment_began{};
  /// Before the pool loses these schemas. It adds the keys of the types that must stay known.
  std::function<void(const schema_list&, std::set<std::uint64_t>& needed_keys)> before_wipe{};
  std::function<void()> raise_generation{};
};

/// Drives events from a pool through the merger and the encoder to a sink, and keeps the accounts.
class collector {
 public:
  /// Carries on from the pool's last checkpoint if it has one. `slot` is empty when recovering.
  collector(const pool& shared, sink& output, etl::buffer& open, detail::slot_view slot,
            process_hints hints = {}, collector_hooks hooks = {});
  collector(const collector&) = delete;
  collector& operator=(const collector&) = delete;
  ~collector() { sink_.wait(); }

  /// Takes every event that was published before the call.
  void collect();
  /// Has the next collect() also take the end of every process that has died by then.
  void expect_endings() { next_search_for_dead_ = 0; }

  /// Leaves all that was collected in a valid file, at once or when the writes complete.
  void flush(bool wait);

  /// Takes the last count from the slot, which may then go to another session.
  void leave_slot();

  /// Turns writers away, takes what is left and closes the sink. False if a writer is still busy.
  bool finish();

  /// Closes the sink's segment, and begins the next.
  void next_segment();

  [[nodiscard]] bool running_out() const {
    return chunks_.running_out() || recycler_.has_closed_page();
  }
  [[nodiscard]] bool reached_limit() const { return encoder_.reached_limit(); }
  [[nodiscard]] const catalog& types() const { return types_; }
  [[nodiscard]] std::uint64_t events() const { return progress_.events; }
  [[nodiscard]] open_span_list& open_spans() { return spans_; }
  [[nodiscard]] event_screen& screen() { return screen_; }
  [[nodiscard]] encoder& encoding() { return encoder_; }
  [[nodiscard]] trace_totals totals() const {
    return {progress_.last_time,      progress_.events,    total_lost(), crashes_,
            progress_.last_loss_time, progress_.clock_step};
  }

 private:
  /// Gives the encoder the buffer or segment that it asks for, until `write` succeeds or gives up.
  template <class Write>
  placement place(Write write);

  template <class... Pieces>
  bool add_record(std::uint32_t process_id, model::session_event id, const Pieces&... pieces);
  void commit(etl::commit_kind kind);
  void run_round(bool last);
  void follow_filter();
  void search_for_dead(bool last);
  void mark_endings();
  void mark_exits(std::span<const std::uint32_t> processes);
  void mark_unreached();
  void name_broken_writers(std::span<tracked_chunk* const> chunks) const;
  void begin_period();
  void set_period_end();
  void count_unattached();
  void merge_until(std::uint64_t limit);
  bool write_event(chunk_reader& next);
  void forget_spans_of(std::uint32_t process);
  void recycle_schemas();
  void mark_writers_losses(std::uint64_t limit);
  void mark_loss(loss_cause cause, std::uint64_t count, std::uint64_t from, std::uint64_t until);
  [[nodiscard]] std::uint64_t lost(loss_cause cause) const;
  [[nodiscard]] std::uint64_t total_lost() const;
  [[nodiscard]] std::uint64_t unwritten() const;
  void save_checkpoint(checkpoint next, std::span<const chunk_progress> chunks, bool written);
  void publish_status();

  const pool& pool_;
  sink& sink_;
  etl::buffer& open_;
  detail::slot_view slot_;
  bool recovering_;
  collector_hooks hooks_;
  checkpoint progress_;
  tick_clock clock_;
  catalog types_{pool_.view()};
  schema_recycler recycler_{pool_.view(), types_, hooks_.raise_generation};
  chunk_table chunks_{pool_};
  merger merger_{chunks_, types_, clock_, progress_.lost[index_of(loss_cause::damaged)]};
  process_watch processes_;
  event_screen screen_{pool_.area().options.chosen_events, pool_.area().options.sample_one_in};
  open_span_list spans_;
  encoder encoder_{sink_, open_, spans_, pool_.description().settings.self_describing,
                   pool_.area().options.sample_one_in};
  std::optional<std::uint32_t> filter_version_;
  std::deque<std::pair<std::uint32_t, std::uint64_t>> unmarked_exits_;  ///< Processes and times.
  std::uint64_t own_records_ = 0;
  std::uint64_t crashes_ = recovering_ ? 1 : 0;
  std::uint64_t crashes_before_segment_ = 0;
  bool has_marked_unreached_ = false;
  std::uint32_t claimed_at_search_ = 0;
  std::uint64_t next_search_for_dead_ = 0;
  std::pair<std::uint64_t, std::int64_t>
      flushed_{};                 ///< The records and losses, and the clock's step.
  std::uint64_t period_end_ = 0;  ///< When the next file is due; 0 before the first event.

  // Set by the sink's completions.
  std::atomic<std::uint64_t> events_in_file_;
  std::atomic<bool> sink_failed_ = false;
};

}  // namespace evtrace::inline v1::collect
