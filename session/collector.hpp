#pragma once

#include "sdk/shm/control_layout.hpp"
#include "session/drain/merger.hpp"
#include "session/encode/encoder.hpp"

namespace evtrace::inline v1::collect {

/// Drives events from a pool through the merger and the encoder to a sink, and keeps the accounts.
class collector {
 public:
  /// Carries on from the pool's last checkpoint if it has one. `slot` is null when recovering.
  collector(const pool& shared, sink& output, etl::buffer& open, detail::session_slot* slot);
  collector(const collector&) = delete;
  collector& operator=(const collector&) = delete;
  ~collector() { sink_.wait(); }

  /// Takes every event that was published before the call.
  void collect();

  /// Leaves all that was collected in a valid file, at once or when the writes complete.
  void flush(bool wait);

  /// Takes the last count from the slot, which may then go to another session.
  void leave_slot();

  /// Turns writers away, takes what is left and closes the sink. False if a writer is still busy.
  bool finish();

  [[nodiscard]] bool running_out() const { return chunks_.running_out(); }
  [[nodiscard]] bool reached_limit() const { return encoder_.reached_limit(); }
  [[nodiscard]] const catalog& types() const { return types_; }
  [[nodiscard]] std::uint64_t events() const { return progress_.events; }
  [[nodiscard]] std::uint64_t time() const { return progress_.last_time; }
  [[nodiscard]] std::uint64_t total_lost() const;

 private:
  /// Gives the encoder the buffer or segment that it asks for, until `write` succeeds or gives up.
  template <class Write>
  bool place(Write write);

  void commit(etl::commit_kind kind);
  void next_segment();
  void run_round(bool last);
  void begin_period();
  void set_period_end();
  void count_unattached();
  void merge_until(std::uint64_t limit);
  void mark_writers_losses(std::uint64_t limit);
  void mark_loss(loss_cause cause, std::uint64_t from, std::uint64_t until);
  [[nodiscard]] std::uint64_t lost(loss_cause cause) const;
  [[nodiscard]] std::uint64_t unwritten() const;
  void save_checkpoint(checkpoint next, std::span<const chunk_progress> chunks, bool written);
  void publish_status();

  const pool& pool_;
  sink& sink_;
  etl::buffer& open_;
  detail::session_slot* slot_;
  bool recovering_;
  checkpoint progress_;
  tick_clock clock_;
  catalog types_{pool_.view()};
  chunk_table chunks_{pool_};
  merger merger_{chunks_, types_, clock_, progress_.lost[index_of(loss_cause::damaged)]};
  encoder encoder_{sink_, open_, pool_.description().settings.self_describing};
  std::uint64_t next_search_for_dead_ = 0;
  std::uint64_t flushed_total_ = 0;
  std::uint64_t period_end_ = 0;  ///< When the next file is due; 0 before the first event.

  // Set by the sink's completions.
  std::atomic<std::uint64_t> events_in_file_;
  std::atomic<bool> sink_failed_ = false;
};

}  // namespace evtrace::inline v1::collect
