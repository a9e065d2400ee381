#include "sdk/linux/missed_events.hpp"

#include <evtrace/detail/back_end/linux/clock.hpp>

#include "sdk/linux/interest.hpp"

namespace evtrace::inline v1::detail {
namespace {

constinit std::array<std::atomic<site*>, 256> sites_that_missed{};
constinit std::atomic<std::uint32_t> missed_by{0};  ///< A child of fork must not count them again.

constinit std::atomic<std::uint32_t> last_missed{0};  ///< As coarse_time() gives it.

void forget_those_of_a_parent(std::uint32_t process_id) {
  if (missed_by == process_id) return;
  if (const std::uint32_t before = missed_by.exchange(process_id);
      before == 0 || before == process_id)
    return;
  for (std::atomic<site*>& entry : sites_that_missed) {
    if (site* const where = entry.exchange(nullptr)) where->missed = 0;
  }
}

}  // namespace

void note_missed_event(site& where, std::uint32_t process_id) noexcept {
  forget_those_of_a_parent(process_id);
  if (const std::uint32_t now = coarse_time(boot_time()); last_missed != now) last_missed = now;
  if (where.missed++ != 0) return;
  for (std::atomic<site*>& entry : sites_that_missed) {
    if (site* unused = nullptr; entry == nullptr && entry.compare_exchange_strong(unused, &where))
      return;
  }
  if (site* const stand_in = sites_that_missed.back()) stand_in->missed += where.missed.exchange(0);
}

void count_missed_events(const process_block& process) noexcept {
  if (missed_by == 0 || process.link.load()->control == nullptr) return;
  forget_those_of_a_parent(process.state->process_id);
  missed_by = 0;
  for (std::atomic<site*>& entry : sites_that_missed) {
    site* const where = entry.exchange(nullptr);
    const std::uint32_t count = where != nullptr ? where->missed.exchange(0) : 0;
    for (std::size_t slot = 0; count != 0 && slot < shared_slots; ++slot) {
      session_slot& session = *process.slot(slot).slot;
      if (static_cast<std::int32_t>(session.started_at - last_missed) > 0) continue;
      if (const std::uint64_t id = session.id;
          id != 0 && interest_in(*where, process, slot, id) >= interest::event)
        session.not_attached += count;
    }
  }
}

}  // namespace evtrace::inline v1::detail
