#include "sdk/portable/host.hpp"

#include <evtrace/etw.hpp>

#include "sdk/linux/attachment.hpp"
#include "sdk/linux/process.hpp"

namespace evtrace::inline v1 {

std::uint64_t events_refused_by_etw() noexcept { return 0; }

namespace detail {

std::atomic<continued_traces*>* continued_traces_home() noexcept {
  process_block* const process = find_process_block();
  return process != nullptr ? &process->traces : nullptr;
}

bool is_left_out_by_sampling(std::uint64_t family) noexcept {
  const process_block* const process = this_process();
  bool is_left_out = false;
  for (std::size_t slot = 0; process != nullptr && slot < session_slots; ++slot) {
    const pool_reference mapped =
        pool_reference::share(*process->state, process->state->attached[slot]);
    const session_slot* const session = process->slot(slot).slot;
    if (!mapped || session == nullptr || session->id != mapped->session_id) continue;
    if (is_in_sample(family, session->sample_one_in)) return false;
    is_left_out = true;
  }
  return is_left_out;
}

/// Without a site it cannot be told which sessions want the event, so all count it.
void count_event_without_site() noexcept {
  const process_block* const process = this_process();
  for (std::size_t slot = 0; process != nullptr && slot < session_slots; ++slot) {
    session_slot* const session = process->slot(slot).slot;
    if (session != nullptr && session->id != 0) ++session->not_attached;
  }
}

}  // namespace detail
}  // namespace evtrace::inline v1
