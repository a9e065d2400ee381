#include "sdk/linux/missed_events.hpp"

#include "sdk/linux/interest.hpp"

namespace evtrace::inline v1::detail {
namespace {

constinit std::array<std::atomic<site*>, 256> sites_that_missed{};
constinit std::atomic<std::uint32_t> missed_by{0};  ///< A child of fork must not count them again.

}  // namespace

void note_missed_event(site& where) noexcept {
  if (where.missed++ != 0) return;
  for (std::atomic<site*>& entry : sites_that_missed) {
    if (site* unused = nullptr; entry == nullptr && entry.compare_exchange_strong(unused, &where)) {
      missed_by = sys::process_id();
      return;
    }
  }
  if (site* const stand_in = sites_that_missed.back()) stand_in->missed += where.missed.exchange(0);
}

void count_missed_events(const process_block& process) noexcept {
  if (missed_by == 0 || process.link.load()->control == nullptr) return;
  const bool own = missed_by.exchange(0) == process.state->process_id;
  for (std::atomic<site*>& entry : sites_that_missed) {
    site* const where = entry.exchange(nullptr);
    const std::uint32_t count = where != nullptr ? where->missed.exchange(0) : 0;
    for (std::size_t slot = 0; own && count != 0 && slot < shared_slots; ++slot) {
      session_slot& session = *process.slot(slot).slot;
      if (const std::uint64_t id = session.id;
          id != 0 && interest_in(*where, process, slot, id) >= interest::event)
        session.not_attached += count;
    }
  }
}

}  // namespace evtrace::inline v1::detail
