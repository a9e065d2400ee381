#include "sdk/shm/schema_publishing.hpp"

#include <cstring>
#include <evtrace/detail/declaring/schema_format.hpp>

namespace evtrace::inline v1::detail {
namespace {

constexpr std::size_t most_probes = 256;

/// Processes that race to store one schema write the same words to the same place.
bool fill_schema_entry(schema_page& page, schema_entry& entry, byte_view schema) {
  const auto words = static_cast<std::uint32_t>((schema.size() + 7) / 8);
  std::uint32_t offset_plus_one = entry.offset_plus_one.load();
  if (offset_plus_one == 0) {
    std::uint32_t used = page.bytes_used.load();
    do {
      if (used + std::size_t{words} * 8 > schema_page::size) return false;
    } while (!page.bytes_used.compare_exchange_weak(used, used + words * 8));
    if (entry.offset_plus_one.compare_exchange_strong(offset_plus_one, used + 1))
      offset_plus_one = used + 1;
  }
  const std::size_t first = (offset_plus_one - 1) / 8;
  if (first + words > page.words.size()) return false;
  for (std::size_t i = 0; i < words; ++i) {
    std::uint64_t word = 0;
    std::memcpy(&word, schema.data() + i * 8, std::min<std::size_t>(8, schema.size() - i * 8));
    page.words[first + i].store(word, std::memory_order_relaxed);
  }
  entry.size = static_cast<std::uint32_t>(schema.size());
  return true;
}

bool store_schema(schema_page& page, std::uint64_t hash, byte_view schema) {
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    schema_entry& entry = page.index[(hash + probe) % page.index.size()];
    std::uint64_t found = entry.hash.load();
    if (found == 0 && entry.hash.compare_exchange_strong(found, hash)) found = hash;
    if (found == hash) return entry.size.load() != 0 || fill_schema_entry(page, entry, schema);
  }
  return false;
}

bool has_schema(const schema_page& page, std::uint64_t hash) {
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    const schema_entry& entry = page.index[(hash + probe) % page.index.size()];
    const std::uint64_t found = entry.hash.load();
    if (found == 0 || found == hash) return found != 0 && entry.size.load() != 0;
  }
  return false;
}

/// It gets each one's number, the oldest first.
template <class Predicate>
bool any_open_page(const pool_view& pool, Predicate holds) {
  const std::uint32_t first = pool.header().first_open_page;
  for (std::uint32_t i = 0; i < schema_page::count; ++i) {
    if (first + i < pool.header().pages_wiped + schema_page::count && holds(first + i)) return true;
  }
  return false;
}

}  // namespace

bool is_published(const pool_view& pool, std::uint64_t schema_hash) noexcept {
  return any_open_page(
      pool, [&](std::uint32_t number) { return has_schema(pool.page(number), schema_hash); });
}

bool publish_schema(const pool_view& pool, byte_view schema) noexcept {
  const auto header = byte_reader{schema}.read<schema_header>();
  // A stripped statement has the hash of the whole one, and must not take its entry.
  const bool is_statement =
      header.kind == schema_kind::statement || header.kind == schema_kind::stripped_statement;
  const std::uint64_t hash =
      is_statement ? combine_hash(header.hash, static_cast<std::uint64_t>(header.kind))
                   : header.hash;
  if (is_published(pool, hash)) return true;
  return any_open_page(pool, [&](std::uint32_t number) {
    schema_page& page = pool.page(number);
    if (page.bytes_used + schema.size() > schema_page::size) return false;
    // The collector closes a page, and then waits for those who have not seen that.
    ++page.publishers;
    const bool is_stored =
        number >= pool.header().first_open_page && store_schema(page, hash, schema);
    --page.publishers;
    return is_stored;
  });
}

}  // namespace evtrace::inline v1::detail
