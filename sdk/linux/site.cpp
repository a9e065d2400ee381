#include <evtrace/detail/back_end/site.hpp>

#include "sdk/common/provider_identity.hpp"
#include "sdk/linux/attachment.hpp"
#include "sdk/linux/interest.hpp"
#include "sdk/linux/missed_events.hpp"
#include "sdk/shm/schema_publishing.hpp"

namespace evtrace::inline v1::detail {
namespace {

/// Makes a verdict that is out of date for check(), and so brings each event here.
constexpr std::uint64_t provisional = std::uint64_t{1} << 63;

void note_wanted(std::atomic<session_sighting>& first, const session_slot& slot,
                 std::uint64_t session_id, std::uint64_t generation) {
  const session_sighting now{session_id, generation};
  // A thread that has stood still must not replace the sighting of a later session.
  for (session_sighting known = first; !known.covers(now) && slot.id == session_id;) {
    if (first.compare_exchange_weak(known, now)) return;
  }
}

session_set evaluate_sessions(site& where, purpose why, const process_block& process,
                              std::uint64_t generation, std::uint64_t mark) {
  session_set reached = 0;
  session_set unreachable = 0;
  session_set with_stack = 0;
  for (std::size_t slot = 0; slot < session_slots; ++slot) {
    session_slot* const session = process.slot(slot).slot;
    const std::uint64_t session_id = session != nullptr ? session->id.load() : 0;
    if (session_id == 0) {
      if (slot < shared_slots) forget_ended_session(process, slot);
      continue;
    }
    const interest wanted = interest_in(where, process, slot, session_id);
    if (wanted == interest::none) continue;
    // Published even if this event is filtered out, so the session knows that it exists.
    const pool_reference mapped = pool_reference::to_session(process, slot, session_id);
    bool published = mapped && publish_schema(mapped->pool, bytes_of(*where.provider));
    const bool is_named = !where.is_statement() && where.own_schema != nullptr;
    if (published && where.own_schema != nullptr && (is_named || wanted >= interest::event))
      published = publish_schema(mapped->pool, bytes_of(*where.own_schema));
    if (wanted < interest::event) continue;
    note_wanted(process.state->first_wanted[slot], *session, session_id, generation);
    if (wanted == interest::event_with_stack) with_stack |= session_set{1} << slot;
    (published ? reached : unreachable) |= session_set{1} << slot;
    if (!published && why == purpose::write && session->id.load() == session_id)
      ++session->not_attached;
  }
  where.with_stack = with_stack;
  // A failure is not remembered: each later event tries again, or is counted. Nor is the wish for a
  // stack, which keeps such events off the fast path at no cost to the others.
  if (unreachable == 0 && with_stack == 0)
    where.verdict.store((generation ^ mark) | reached, std::memory_order_release);
  return why == purpose::write ? reached : reached | unreachable;
}

}  // namespace

session_set refresh(site& where, purpose why) noexcept {
  const sys::host_guard guard;
  const process_block* const process = this_process();
  if (process == nullptr) {
    note_missed_event(where, sys::process_id());
    return 0;
  }
  connection& link = *process->link.load();
  const bool waiting = link.is_waiting();
  // Read first: a change made during the evaluation then leaves the verdict out of date.
  const std::uint64_t generation = link.generation();
  if (!waiting) {
    count_missed_events(*process);
    return evaluate_sessions(where, why, *process, generation, 0);
  }
  const std::uint64_t known = where.verdict ^ generation ^ provisional;
  const session_set sessions =
      known <= UINT32_MAX ? static_cast<session_set>(known)
                          : evaluate_sessions(where, why, *process, generation, provisional);
  // After a "no", the write that would have been counted does not come.
  if (why == purpose::write || sessions == 0) note_missed_event(where, process->state->process_id);
  return sessions;
}

}  // namespace evtrace::inline v1::detail
