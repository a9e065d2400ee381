#include "decoder/resolve/event_stream.hpp"

namespace evtrace::inline v1::decode {

void event_stream::plan(const reading_plan& wanted) {
  records_.plan(wanted.helpers, wanted.window);
  if (wanted.checks_payloads) resolver_.gaps().are_all_checked = true;
}

bool event_stream::fill(event_batch& batch) {
  batch.clear();
  batch.gaps = &resolver_.gaps();
  while (batch.room() != 0) {
    const etl::record_run run = records_.next(batch.room());
    if (run.records.empty()) return false;
    resolver_.resolve(run, batch);
    // The block is then free for the next buffers while it is still in the cache.
    if (run.ends_its_block()) break;
  }
  return true;
}

void event_stream::finish() {
  if (records_.files().empty() || std::exchange(has_warned_, true)) return;
  std::ranges::for_each(resolver_.gaps().warnings(), complain_.warning);
  std::ranges::for_each(records_.warnings(), complain_.warning);
}

const decoded_event* event_cursor::next() {
  for (; rest_.empty(); rest_ = batch_.events()) {
    if (!has_more_) {
      events_.finish();
      return nullptr;
    }
    has_more_ = events_.fill(batch_);
  }
  batch_.gaps->add_if_unchecked(decoded_.decode(rest_.front()));
  rest_ = rest_.subspan(1);
  return &decoded_;
}

}  // namespace evtrace::inline v1::decode
