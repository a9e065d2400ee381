#include <evtrace/detail/back_end/site.hpp>

#include "sdk/common/provider_identity.hpp"
#include "sdk/linux/attachment.hpp"
#include "sdk/linux/interest.hpp"
#include "sdk/shm/pool_access.hpp"

namespace evtrace::inline v1::detail {

session_set refresh(site& where, purpose why) noexcept {
  const sys::host_guard guard;
  const process_block* const process = this_process();
  if (process == nullptr) return 0;
  // Read first: a change made during the evaluation then leaves the verdict out of date.
  const std::uint64_t generation = process->link.load()->generation().load();
  session_set reached = 0;
  session_set unreachable = 0;
  session_set with_stack = 0;
  for (std::size_t slot = 0; slot < session_slots; ++slot) {
    session_slot* const session = process->slot(slot).slot;
    const std::uint64_t session_id = session != nullptr ? session->id.load() : 0;
    if (session_id == 0) {
      if (slot < shared_slots) forget_ended_session(*process, slot);
      continue;
    }
    const interest wanted = interest_in(where, *process, slot, session_id);
    if (wanted == interest::none) continue;
    // Published even if this event is filtered out, so the session knows that the provider exists.
    const pool_reference mapped = pool_reference::to_session(*process, slot, session_id);
    bool published = mapped && publish_schema(mapped->pool, bytes_of(*where.provider));
    if (wanted < interest::event) continue;
    if (wanted == interest::event_with_stack) with_stack |= session_set{1} << slot;
    if (published && where.statement != nullptr)
      published = publish_schema(mapped->pool, bytes_of(*where.statement));
    (published ? reached : unreachable) |= session_set{1} << slot;
    if (!published && why == purpose::write && session->id.load() == session_id)
      ++session->not_attached;
  }
  where.with_stack = with_stack;
  // A failure is not remembered: each later event tries again, or is counted. Nor is the wish for a
  // stack, which keeps such events off the fast path at no cost to the others.
  if (unreachable == 0 && with_stack == 0)
    where.verdict.store(generation | reached, std::memory_order_release);
  return why == purpose::write ? reached : reached | unreachable;
}

}  // namespace evtrace::inline v1::detail
