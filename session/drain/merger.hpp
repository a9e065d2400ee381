#pragma once

#include "session/drain/chunk_table.hpp"
#include "session/drain/tick_clock.hpp"

namespace evtrace::inline v1::collect {

/// Gives the events of all writers in the order of their times.
class merger {
 public:
  /// It adds the events that it cannot read to `damaged`.
  merger(chunk_table& chunks, catalog& types, const tick_clock& clock, std::uint64_t& damaged)
      : chunks_{chunks}, types_{types}, clock_{clock}, damaged_{damaged} {}

  /// Starts over with the result of a scan.
  void begin_round(std::span<tracked_chunk* const> in_use);

  /// The reader that holds the earliest event, or null if that is later than `limit`.
  chunk_reader* earliest(std::uint64_t limit) {
    if (!current_.chunks.empty() && current_.ticks <= std::min(limit, next_writers_ticks_))
        [[likely]]
      return &current_.chunks.front()->reader;
    return change_writer(limit);
  }

  /// Of that event.
  [[nodiscard]] std::uint64_t ticks() const { return current_.ticks; }

  /// Moves past that event.
  void consume() {
    current_.chunks.front()->reader.consume();
    find_event(current_);
  }

 private:
  /// The chunks of one seat, which hold its events in order. None when it has no more.
  struct queue {
    std::span<tracked_chunk* const> chunks{};
    std::uint64_t ticks = 0;
  };

  void find_event(queue& source) {
    for (; !source.chunks.empty(); source.chunks = source.chunks.subspan(1)) {
      tracked_chunk& chunk = *source.chunks.front();
      if (chunk.reader.peek(types_, damaged_)) [[likely]] {
        source.ticks = clock_.ticks_of(chunk.reader.event.ticks);
        return;
      }
      if (chunk.finished) chunks_.retire(chunk);
    }
  }

  chunk_reader* change_writer(std::uint64_t limit);

  chunk_table& chunks_;
  catalog& types_;
  const tick_clock& clock_;
  std::uint64_t& damaged_;
  queue current_;
  std::vector<queue> others_;  ///< A heap.
  std::uint64_t next_writers_ticks_ = 0;
};

}  // namespace evtrace::inline v1::collect
