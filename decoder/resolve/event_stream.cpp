#include "decoder/resolve/event_stream.hpp"

namespace evtrace::inline v1::decode {

void event_stream::plan(const reading_plan& wanted) {
  records_.plan(wanted.helpers, wanted.window);
  if (wanted.checks_payloads) resolver_.check_all_payloads();
}

bool event_stream::fill(event_batch& batch) {
  batch.clear();
  while (batch.room() != 0) {
    const etl::record_run run = records_.next(batch.room());
    if (run.records.empty()) break;
    resolver_.resolve(run, batch);
    // The block is then free for the next buffers while it is still in the cache.
    if (run.ends_its_block()) return true;
  }
  if (batch.room() == 0) return true;
  if (!records_.files().empty() && !std::exchange(has_warned_, true)) {
    std::ranges::for_each(resolver_.gaps().warnings(), complain_.warning);
    std::ranges::for_each(records_.warnings(), complain_.warning);
  }
  return false;
}

}  // namespace evtrace::inline v1::decode
