#pragma once

#include <set>
#include <unordered_map>

#include "manifest/schema_bytes/schema_bytes.hpp"
#include "support/open_spans.hpp"
#include "writer/encode/pending_event.hpp"

namespace evtrace::inline v1::collect {

using schema_list = std::vector<std::shared_ptr<const known_schema>>;

/// The schemas that writers have published in a pool, copied out and checked.
class catalog {
 public:
  explicit catalog(const detail::pool_view& pool) : pool_{pool} {}

  /// Null for a key that no valid schema gives.
  const event_type* find(std::uint64_t key) {
    const event_type* const recent = find_recent(key);
    return recent != nullptr ? recent : cache_[(key >> 16) % cache_.size()] = look_up(key);
  }

  /// Null unless find() has lately given it.
  [[nodiscard]] const event_type* find_recent(std::uint64_t key) const {
    const event_type* const cached = cache_[(key >> 16) % cache_.size()];
    return cached != nullptr && cached->key == key ? cached : nullptr;
  }

  /// Null if it was not published.
  std::shared_ptr<const known_module> find_module(std::uint64_t hash);

  /// Allows one more look at the pool. One a round is enough, as a schema precedes its events.
  void begin_round();
  void reload();

  /// The providers and the statements. With a page, only those that could not be read from the
  /// pages from that one on.
  [[nodiscard]] schema_list schemas(std::uint32_t missing_from_page = UINT32_MAX) const;
  [[nodiscard]] const std::unordered_map<std::uint64_t, event_type>& types() const {
    return types_;
  }

  /// Whether schemas may have been published that it no longer has.
  [[nodiscard]] bool may_lack_some() const { return pool_.header().first_open_page != 0; }

  /// Of all the schemas that it did not have when they were published.
  [[nodiscard]] std::uint64_t new_bytes() const { return new_bytes_; }

  /// Publishes again each provider that only a closed page has, and that open ones rely on.
  void republish_providers();

  /// Destroys what was last published before this page, but for the types with these keys.
  void forget_before(std::uint32_t page, const std::set<std::uint64_t>& needed_keys);

 private:
  /// What one published schema has become.
  struct holding {
    std::uint32_t page = 0;  ///< The newest that has it.
    std::uint64_t provider_hash = 0;
    std::shared_ptr<known_schema> schema{};  ///< Null for undeclared events and modules.
    std::unique_ptr<model::provider> undeclared{};
    std::shared_ptr<const known_module> module{};
    std::vector<std::uint64_t> keys{};
  };

  struct page_state {
    std::uint32_t number = 0;
    std::size_t bytes_read = 0;
    std::vector<bool> is_read{};  ///< By entry.
  };

  struct published {
    std::vector<std::byte> bytes;
    std::uint32_t page;
  };

  const event_type* look_up(std::uint64_t key);
  void read_page(std::uint32_t number);

  /// False if it must wait: for its provider, or for the turn of its kind.
  bool try_add(const published& next, bool providers);
  event_type* add_type(holding& owner, const event_type& type);
  void name_and_number(event_type& type, const model::provider& owner, const model::event& event);
  void add_module(const published& next);
  void add_provider(const model::schema_view& view, holding& into);
  void add_undeclared(const model::schema_view& view, holding& into);
  void add_statement(const model::schema_view& view, holding& into);

  detail::pool_view pool_;
  std::array<page_state, detail::schema_page::count> pages_;
  std::uint64_t new_bytes_ = 0;
  bool may_reload_ = true;
  bool has_stripped_ = false;
  std::unordered_map<std::uint64_t, holding> holdings_;  ///< By hash.
  /// Statements and undeclared events whose provider has not been read yet.
  std::vector<published> waiting_;
  std::unordered_map<std::uint64_t, event_type> types_;
  span_matching::pairing_numbers pairings_;
  std::array<const event_type*, 1024> cache_{};
};

}  // namespace evtrace::inline v1::collect
