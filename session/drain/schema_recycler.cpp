#include "session/drain/schema_recycler.hpp"

#include <evtrace/detail/back_end/linux/clock.hpp>

namespace evtrace::inline v1::collect {

using detail::schema_page;

void schema_recycler::close_page_if_due() {
  // Only new schemas pay for a turn, or those of a large program would go round for ever.
  constexpr std::uint64_t new_bytes_for_a_turn = schema_page::size / 4;
  constexpr std::uint64_t patience_with_publishers_ns = 2'000'000'000;
  constexpr std::uint64_t pause_while_full_ns = 8'000'000'000;
  std::atomic<std::uint32_t>& first = pool_.header().first_open_page;
  if (!raise_generation_ || has_closed_page() || pool_.page(first + 2).bytes_used == 0) return;
  types_.reload();
  const std::uint64_t unspent =
      std::min(types_.new_bytes() - new_bytes_spent_, schema_page::count * new_bytes_for_a_turn);
  // A full pool takes no new schema, and so earns no turn.
  const bool may_be_stuck = pool_.page(first + 3).bytes_used != 0 &&
                            detail::boot_time() >= patient_until_ + pause_while_full_ns;
  if (unspent < new_bytes_for_a_turn && !may_be_stuck) return;
  new_bytes_spent_ = types_.new_bytes() - unspent + std::min(unspent, new_bytes_for_a_turn);
  ++first;
  raise_generation_();
  patient_until_ = detail::boot_time() + patience_with_publishers_ns;
}

bool schema_recycler::may_wipe() const {
  return raise_generation_ && has_closed_page() &&
         (pool_.page(pool_.header().pages_wiped).publishers <= 0 ||
          detail::boot_time() >= patient_until_);
}

void schema_recycler::wipe() const {
  schema_page& page = pool_.page(pool_.header().pages_wiped);
  for (detail::schema_entry& entry : page.index) {
    entry.size = 0;
    entry.offset_plus_one = 0;
    entry.hash = 0;
  }
  page.bytes_used = 0;
  page.publishers = 0;
  pool_.header().pages_wiped = pool_.header().first_open_page.load();
}

}  // namespace evtrace::inline v1::collect
