#include "sdk/shm/pool_access.hpp"

namespace evtrace::inline v1::detail {
namespace {

template <class Owner>
seat* claim_first_free(const pool_view& pool, std::atomic<std::uint32_t>& in_use,
                       std::uint32_t process_token, Owner owner_of) {
  for (std::uint32_t index = 0; index < seat_count; ++index) {
    seat& candidate = pool.front().seats[index];
    if (owner_of(candidate).load(std::memory_order_relaxed) != 0) continue;
    // The mark is raised first, so that the collector looks at every one that has an owner.
    std::uint32_t mark = in_use.load();
    while (mark <= index && !in_use.compare_exchange_weak(mark, index + 1)) {
    }
    if (std::uint32_t vacant = 0;
        owner_of(candidate).compare_exchange_strong(vacant, process_token))
      return &candidate;
  }
  return nullptr;
}

}  // namespace

seat* claim_seat(const pool_view& pool, std::uint32_t process_token) noexcept {
  return claim_first_free(pool, pool.header().seats_in_use, process_token,
                          [](seat& next) -> auto& { return next.process; });
}

process_entry* claim_entry(const pool_view& pool, std::uint32_t process_token) noexcept {
  seat* const found = claim_first_free(pool, pool.header().entries_in_use, process_token,
                                       [](seat& next) -> auto& { return next.entry.token; });
  return found != nullptr ? &found->entry : nullptr;
}

void count_loss(const pool_view& pool, loss_cause cause, std::uint64_t ticks) noexcept {
  loss_counter& counter = pool.header().lost[static_cast<std::size_t>(cause)];
  if (counter.first_ticks.load(std::memory_order_relaxed) == 0) counter.first_ticks = ticks;
  counter.last_ticks.store(ticks, std::memory_order_relaxed);
  ++counter.count;
  // The collector may meanwhile have cleared it, and marked only the losses before this one.
  if (counter.first_ticks.load() == 0) counter.first_ticks = ticks;
}

}  // namespace evtrace::inline v1::detail
