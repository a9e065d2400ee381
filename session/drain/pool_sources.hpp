#pragma once

#include "session/drain/chunk_table.hpp"
#include "session/drain/merger.hpp"
#include "session/drain/tick_clock.hpp"

namespace evtrace::inline v1::collect {

/// A merge_source for each thread that writes to a pool. Their events go to what has the functions
/// of an event_intake.
template <class Intake>
class pool_sources {
 public:
  /// It adds the events that it cannot read to `damaged`.
  pool_sources(chunk_table& chunks, catalog& types, const tick_clock& clock, std::uint64_t& damaged,
               Intake& intake)
      : chunks_{chunks}, types_{types}, clock_{clock}, damaged_{damaged}, intake_{intake} {}

  /// Starts over with the result of a scan. The merger must have none of the earlier sources.
  void begin_round(std::span<tracked_chunk* const> in_use, merger& into) {
    types_.begin_round();
    seats_.clear();
    seats_.reserve(in_use.size());
    while (!in_use.empty()) {
      std::size_t count = 1;
      while (count < in_use.size() && in_use[count]->seat() == in_use[0]->seat()) ++count;
      seat_source& source = seats_.emplace_back(*this, in_use.first(count));
      if (const std::optional<std::uint64_t> ticks = source.peek()) into.add(source, *ticks);
      in_use = in_use.subspan(count);
    }
  }

 private:
  /// The chunks of one seat, which hold its events in order.
  class seat_source final : public merge_source {
   public:
    seat_source(pool_sources& owner, std::span<tracked_chunk* const> chunks)
        : owner_{owner}, chunks_{chunks} {}

    /// Goes to its next event, and returns the ticks of that.
    std::optional<std::uint64_t> peek() {
      for (; !chunks_.empty(); chunks_ = chunks_.subspan(1)) {
        tracked_chunk& chunk = *chunks_.front();
        if (chunk.reader.peek(owner_.types_, owner_.damaged_))
          return owner_.clock_.ticks_of(chunk.reader.event.ticks);
        if (chunk.finished) owner_.chunks_.retire(chunk);
      }
      return std::nullopt;
    }

    std::optional<std::uint64_t> deliver_until(std::uint64_t limit) override {
      for (Intake& intake = owner_.intake_;;) {
        intake.add_to_batch(chunks_.front()->reader, owner_.types_, limit);
        if (const std::optional<std::uint64_t> written = chunks_.front()->reader.next_ticks()) {
          if (const std::uint64_t ticks = owner_.clock_.ticks_of(*written); ticks > limit)
            return ticks;
        }
        // The batch refers to the writer and the chunk, which may now change.
        intake.finish_batch();
        const std::optional<std::uint64_t> ticks = peek();
        if (!ticks || *ticks > limit) return ticks;
        chunk_reader& reader = chunks_.front()->reader;
        intake.take(reader.writer, reader.event, *ticks);
        reader.consume();
      }
    }

   private:
    pool_sources& owner_;
    std::span<tracked_chunk* const> chunks_;
  };

  chunk_table& chunks_;
  catalog& types_;
  const tick_clock& clock_;
  std::uint64_t& damaged_;
  Intake& intake_;
  std::vector<seat_source> seats_;
};

}  // namespace evtrace::inline v1::collect
