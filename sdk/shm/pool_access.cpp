#include "sdk/shm/pool_access.hpp"

#include <algorithm>
#include <evtrace/detail/declaring/schema_format.hpp>

namespace evtrace::inline v1::detail {
namespace {

constexpr std::size_t most_probes = 256;

/// Processes that race to store one schema write the same words to the same place.
bool fill_schema_entry(pool_front& front, schema_entry& entry, byte_view schema) {
  const auto words = static_cast<std::uint32_t>((schema.size() + 7) / 8);
  std::uint32_t offset_plus_one = entry.offset_plus_one.load();
  if (offset_plus_one == 0) {
    std::uint32_t used = front.header.schema_bytes_used.load();
    do {
      if (used + std::size_t{words} * 8 > schema_bytes_size) return false;
    } while (!front.header.schema_bytes_used.compare_exchange_weak(used, used + words * 8));
    if (entry.offset_plus_one.compare_exchange_strong(offset_plus_one, used + 1)) {
      offset_plus_one = used + 1;
    }
  }
  const std::size_t first = (offset_plus_one - 1) / 8;
  if (first + words > front.schema_words.size()) return false;
  for (std::size_t i = 0; i < words; ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, schema.data() + i * 8, std::min<std::size_t>(8, schema.size() - i * 8));
    front.schema_words[first + i].store(word, std::memory_order_relaxed);
  }
  entry.size = static_cast<std::uint32_t>(schema.size());
  return true;
}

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

bool publish_schema(const pool_view& pool, byte_view schema) noexcept {
  pool_front& front = pool.front();
  const auto header = byte_reader{schema}.read<schema_header>();
  // A stripped statement has the hash of the whole one, and must not take its entry.
  const bool is_statement =
      header.kind == schema_kind::statement || header.kind == schema_kind::stripped_statement;
  const std::uint64_t hash =
      is_statement ? combine_hash(header.hash, static_cast<std::uint64_t>(header.kind))
                   : header.hash;
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    schema_entry& entry = front.schema_index[(hash + probe) % schema_index_size];
    std::uint64_t found = entry.hash.load();
    if (found == 0 && entry.hash.compare_exchange_strong(found, hash)) found = hash;
    if (found == hash) return entry.size.load() != 0 || fill_schema_entry(front, entry, schema);
  }
  return false;
}

bool is_published(const pool_view& pool, std::uint64_t schema_hash) noexcept {
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    const schema_entry& entry =
        pool.front().schema_index[(schema_hash + probe) % schema_index_size];
    const std::uint64_t found = entry.hash.load();
    if (found == 0 || found == schema_hash) return found != 0 && entry.size.load() != 0;
  }
  return false;
}

seat* claim_seat(const pool_view& pool, std::uint32_t process_token) noexcept {
  for (seat& candidate : pool.seats_in_use()) {
    if (std::uint32_t parked = parked_token;
        candidate.process.load(std::memory_order_relaxed) == parked &&
        candidate.process.compare_exchange_strong(parked, process_token)) {
      return &candidate;
    }
  }
  return claim_first_free(pool, pool.header().seats_in_use, process_token,
                          [](seat& next) -> auto& { return next.process; });
}

// If the lease is revoked meanwhile, what is read here is wrong, and the write sees that it is.
void resume_chunk(const pool_view& pool, lane& lane) noexcept {
  const chunk_claim held{static_cast<std::uint32_t>(lane.seat - pool.front().seats.data()),
                         lane.seat->lease};
  const std::uint32_t count = pool.settings.chunk_count;
  lane.lease = 0;
  for (std::uint32_t tried = 0; held.ticket != 0 && tried < count; ++tried) {
    const std::uint32_t index = (held.ticket % count + tried) % count;
    chunk_head& head = pool.head(index);
    if (head.claim.load() != held) continue;
    lane.chunk = pool.chunk(index);
    lane.published = &head.published;
    lane.position = head.published;
    lane.lease = held.ticket;
    return;
  }
}

process_entry* claim_entry(const pool_view& pool, std::uint32_t process_token) noexcept {
  seat* const found = claim_first_free(pool, pool.header().entries_in_use, process_token,
                                       [](seat& next) -> auto& { return next.entry.token; });
  return found != nullptr ? &found->entry : nullptr;
}

bool is_half_full(const pool_view& pool) noexcept {
  const std::uint32_t count = pool.settings.chunk_count;
  return !pool.head((pool.header().last_ticket + count / 2) % count).claim.load().is_free();
}

bool try_claim_chunk(const pool_view& pool, lane& lane) noexcept {
  pool_header& header = pool.header();
  std::uint32_t ticket = ++header.last_ticket;
  if (ticket == 0) ticket = ++header.last_ticket;
  const auto seat_index = static_cast<std::uint32_t>(lane.seat - pool.front().seats.data());
  const std::uint32_t count = pool.settings.chunk_count;
  for (std::uint32_t tried = 0, index = ticket % count; tried < count;
       ++tried, index = index + 1 == count ? 0 : index + 1) {
    chunk_head& head = pool.head(index);
    chunk_claim unclaimed;
    if (!head.claim.load(std::memory_order_relaxed).is_free() ||
        !head.claim.compare_exchange_strong(unclaimed, {seat_index, ticket})) {
      continue;
    }
    lane.chunk = pool.chunk(index);
    lane.published = &head.published;
    lane.position = 0;
    lane.lease = ticket;
    lane.introduced = false;
    lane.seat->lease = ticket;
    // A read maps the 64 KiB around it, where writes would fault on each page. A chunk may
    // straddle two such windows.
    for (const volatile std::byte* end : {lane.chunk, lane.chunk + pool.settings.chunk_size - 1})
      static_cast<void>(*end);
    return true;
  }
  return false;
}

void count_loss(const pool_view& pool, loss_cause cause, std::uint64_t ticks) noexcept {
  loss_counter& counter = pool.header().lost[static_cast<std::size_t>(cause)];
  if (counter.first_ticks.load(std::memory_order_relaxed) == 0) counter.first_ticks = ticks;
  counter.last_ticks.store(ticks, std::memory_order_relaxed);
  ++counter.count;
}

}  // namespace evtrace::inline v1::detail
