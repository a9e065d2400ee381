#pragma once

#include <deque>
#include <unordered_map>

#include "manifest/schema_bytes/schema_bytes.hpp"
#include "support/open_spans.hpp"
#include "writer/encode/pending_event.hpp"

namespace evtrace::inline v1::collect {

/// The schemas that writers have published in a pool, copied out and checked.
class catalog {
 public:
  explicit catalog(const detail::pool_view& pool);

  /// Null for a key that no valid schema gives.
  const event_type* find(std::uint64_t key) {
    const event_type*& cached = cache_[(key >> 16) % cache_.size()];
    if (cached == nullptr || cached->key != key) [[unlikely]]
      cached = look_up(key);
    return cached;
  }

  /// Null if it was not published.
  const known_module* find_module(std::uint64_t hash);

  /// Allows one more look at the pool. One a round is enough, as a schema precedes its events.
  void begin_round();
  void reload();

  [[nodiscard]] const std::deque<known_schema>& schemas() const { return schemas_; }
  [[nodiscard]] const std::unordered_map<std::uint64_t, event_type>& types() const {
    return types_;
  }

 private:
  const event_type* look_up(std::uint64_t key);
  /// False if it must wait: for its provider, or for the turn of its kind.
  bool try_add(byte_view bytes, bool providers);
  void name_and_number(event_type& type, const model::provider& owner, const model::event& event);
  void add_module(byte_view bytes);
  void add_provider(const model::schema_view& view);
  void add_undeclared(const model::schema_view& view);
  void add_statement(const model::schema_view& view);

  detail::pool_view pool_;
  std::vector<bool> entry_read_ = std::vector<bool>(detail::schema_index_size);
  std::size_t bytes_read_ = 0;
  std::size_t last_serial_ = 0;
  bool may_reload_ = true;
  std::unordered_map<std::uint64_t, known_schema*>
      without_text_;  ///< Stripped statements, by hash.
  std::deque<known_schema> schemas_;
  std::unordered_map<std::uint64_t, known_module> modules_;
  std::unordered_map<std::uint64_t, const known_schema*> providers_;
  std::deque<model::provider> undeclared_;
  /// Statements and undeclared events whose provider has not been read yet.
  std::vector<std::vector<std::byte>> waiting_;
  std::unordered_map<std::uint64_t, event_type> types_;
  span_matching::pairing_numbers pairings_;
  std::array<const event_type*, 1024> cache_{};
};

}  // namespace evtrace::inline v1::collect
