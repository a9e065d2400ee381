#pragma once

#include "session/collecting/trace_output.hpp"
#include "session/drain/event_screen.hpp"
#include "session/drain/tick_clock.hpp"

namespace evtrace::inline v1::collect {

/// What becomes of each event that the merge delivers: it is screened, written, paired, and shown
/// to the hooks.
///
/// Most events are like the last of their type, and so need no check but that. Those go in batches,
/// for a third of the cost. Nothing else may be written or committed while a batch is open, as its
/// chunks count it as done.
class event_intake {
 public:
  event_intake(event_screen& screen, const process_watch& processes, const tick_clock& clock,
               trace_output& output, open_span_list& spans, const collector_hooks& hooks)
      : screen_{screen},
        processes_{processes},
        clock_{clock},
        output_{output},
        spans_{spans},
        hooks_{hooks} {}

  /// Any event. No batch may be open.
  void take(writer_context& writer, const pending_event& event, std::uint64_t ticks);

  /// Takes the reader's events up to `limit`, for as long as they suit a batch.
  void add_to_batch(chunk_reader& reader, const catalog& types, std::uint64_t limit);
  void finish_batch();

 private:
  void pair_batch(std::span<const batched_event> events);
  void pair_from_batch(const batched_event& event);
  void pair_and_show(seen_event seen);
  [[nodiscard]] bool needs_pairs() const { return is_watched_ || !spans_.has_lost_track(); }

  event_screen& screen_;
  const process_watch& processes_;
  const tick_clock& clock_;
  trace_output& output_;
  open_span_list& spans_;
  const collector_hooks& hooks_;
  bool is_watched_ = static_cast<bool>(hooks_.after_event);

  std::array<batched_event, 256> batch_{};
  std::size_t batch_size_ = 0;
  std::size_t room_ = 0;  ///< That the open buffer has beyond the batch.
};

}  // namespace evtrace::inline v1::collect
