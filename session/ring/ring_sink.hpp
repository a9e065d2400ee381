#pragma once

#include <deque>

#include "session/control/pool.hpp"
#include "session/ring/ring_snapshot.hpp"

namespace evtrace::inline v1::collect {

/// The newest segments, in the pool's ring file, or if `room` is empty in the collector's memory.
class ring_sink final : public storing_sink {
 public:
  static std::uint64_t memory_needed(const session_settings& settings);

  ring_sink(const pool& shared, std::span<std::byte> room, const etl::time_anchor& anchor);
  /// With what a collector that has died left in `room`.
  ring_sink(const pool& shared, std::span<std::byte> room, const checkpoint& last);

  [[nodiscard]] bool has_room(std::size_t buffers) override {
    return end_ - segment_begin_ + (buffers - 1) * identity_.buffer_size <= segment_size_;
  }
  [[nodiscard]] overflow on_overflow() const override { return overflow::next_segment; }
  [[nodiscard]] bool wants_definitions() const override { return false; }
  void next_segment(const trace_totals& so_far) override;
  void store(const etl::stored_buffer& records, std::uint64_t time) override;
  void give_up(std::string reason) override { pool_.record_failure(reason); }
  void commit(etl::buffer& open, etl::commit_request request, completion done) override;
  [[nodiscard]] const etl::time_anchor& anchor() const override { return identity_.anchor; }
  [[nodiscard]] state current_state() const override { return {.bytes = end_ - start_}; }

  /// Bytes since the session began.
  [[nodiscard]] std::uint64_t written() const { return end_; }
  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t buffer_capacity() const {
    return identity_.buffer_size - sizeof(etl::buffer_header);
  }

  /// These two need all that was added to have been stored. The first counts from 1.
  [[nodiscard]] std::uint64_t oldest_segment() const { return segments_dropped_ + 1; }
  [[nodiscard]] std::uint64_t events_overwritten() const {
    return segments_.front()->earlier.events;
  }

  /// So does this. False if they would take more than an eighth of the ring.
  bool keep(kept_head head, byte_view records);

  /// And this. It gives up the segments up to that one, but never the newest.
  void drop_through(std::uint64_t segment);

  /// Of what has been committed.
  [[nodiscard]] ring_snapshot snapshot(const catalog& types, const trace_totals& so_far) const;

 private:
  ring_sink(const pool& shared, std::span<std::byte> room, const etl::time_anchor& anchor,
            std::uint64_t end);
  void find_segments();
  void append(ring_entry entry, byte_view content);
  [[nodiscard]] std::size_t size_of_segment(std::size_t index) const;

  const pool& pool_;
  etl::file_identity identity_;
  std::uint64_t capacity_;
  std::uint64_t segment_size_;
  bool is_provisional_ = false;  ///< A recovery must free no chunk whose events are only here.
  mapping own_memory_;
  ring_memory memory_;
  std::atomic<std::uint64_t>& start_;  ///< Raised before a segment is overwritten.
  std::atomic<std::uint64_t> end_;
  std::atomic<std::uint64_t> segment_begin_ = 0;  ///< Of its first buffer.
  std::uint64_t segments_dropped_ = 0;
  std::deque<std::shared_ptr<ring_segment>> segments_;
};

}  // namespace evtrace::inline v1::collect
