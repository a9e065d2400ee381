#include "sdk/portable/continued_traces.hpp"

#include <algorithm>
#include <evtrace/activity.hpp>

#include "sdk/portable/host.hpp"

namespace evtrace::inline v1::detail {

/// A hash table without locks, which on Linux all copies of the SDK in a process share. Half of one
/// id and half of another are of neither's family, so a reader needs no more than that test.
struct continued_traces {
  static constexpr std::uint32_t size = 32768;
  static constexpr std::uint32_t probes = 32;
  static constexpr std::uint32_t being_replaced = 1U << 31;

  struct entry {
    std::atomic<std::uint64_t> first;
    std::atomic<std::uint64_t> second;
    std::atomic<std::uint32_t> holders;
    std::atomic<std::uint8_t> flags;

    [[nodiscard]] trace_id trace() const noexcept { return {first, second}; }

    bool try_join(const trace_id& wanted) noexcept {
      if (trace() != wanted) return false;
      if (holders++ < being_replaced && trace() == wanted) return true;
      --holders;
      return false;
    }

    bool try_replace(const trace_id& wanted) noexcept {
      if (std::uint32_t none = 0; !holders.compare_exchange_strong(none, being_replaced))
        return false;
      first = wanted.first;
      second = wanted.second;
      holders -= being_replaced - 1;
      return true;
    }
  };

  /// The index + 1 of the first of a family's places that `accept` takes, or 0.
  template <class Accept>
  std::uint32_t find(std::uint64_t family, Accept accept) noexcept {
    for (std::uint32_t i = 0; i < probes; ++i) {
      const auto index = static_cast<std::uint32_t>(family + i * (family >> 32 | 1)) % size;
      if (accept(entries[index])) return index + 1;
    }
    return 0;
  }

  std::array<entry, size> entries;
};

namespace {

continued_traces* existing_table() {
  const auto* const home = continued_traces_home();
  return home != nullptr ? home->load() : nullptr;
}

continued_traces* make_table() {
  auto* const home = continued_traces_home();
  continued_traces* table = existing_table();
  if (home == nullptr || table != nullptr) return table;
  auto* const mine =
      reinterpret_cast<continued_traces*>(sys::map(sizeof(continued_traces), sys::on_fork::keep));
  if (mine == nullptr || home->compare_exchange_strong(table, mine)) return mine;
  sys::unmap(mine, sizeof(continued_traces));
  return table;
}

std::uint8_t flags_of_own_trace(std::uint64_t family) {
  return is_left_out_by_sampling(family) ? 0 : traceparent::sampled;
}

}  // namespace

std::uint32_t hold_trace(const traceparent& header) noexcept {
  using entry = continued_traces::entry;
  const std::uint64_t family = header.trace.family();
  // An entry that is there already must still get these flags.
  const bool needs_entry =
      header.trace != trace_id::of_family(family) || header.flags != flags_of_own_trace(family);
  continued_traces* const table = needs_entry ? make_table() : existing_table();
  if (table == nullptr) return 0;
  std::uint32_t held =
      table->find(family, [&](entry& next) { return next.try_join(header.trace); });
  if (held == 0 && needs_entry)
    held = table->find(family, [&](entry& next) { return next.try_replace(header.trace); });
  if (held != 0) table->entries[held - 1].flags = header.flags;
  return held;
}

void release_trace(std::uint32_t held) noexcept {
  if (continued_traces* const table = existing_table(); table != nullptr && held != 0)
    --table->entries[held - 1].holders;
}

bool spell_traceparent(const guid& activity, char* header) noexcept {
  if (activity == guid{}) return false;
  const sys::host_guard guard;
  const std::uint64_t family = family_of(activity);
  // W3C has no span 0, which an id of the program's own making may hold.
  traceparent result{trace_id::of_family(family),
                     std::max<std::uint64_t>(span_number_of(activity), 1),
                     flags_of_own_trace(family)};
  if (continued_traces* const table = existing_table()) {
    table->find(family, [&](const continued_traces::entry& next) {
      const std::uint8_t flags = next.flags;
      const trace_id trace = next.trace();
      if (trace.family() != family) return false;
      result.trace = trace;
      result.flags = flags;
      return true;
    });
  }
  std::ranges::copy(result.spell(), header);
  return true;
}

}  // namespace evtrace::inline v1::detail
