#pragma once

#include <functional>

#include "session/drain/catalog.hpp"

namespace evtrace::inline v1::collect {

/// Empties the pool's oldest page of schemas before the last is full. What living programs still
/// write, they publish again, so only the schemas of the others are gone.
class schema_recycler {
 public:
  /// `raise_generation` makes programs publish again. If it is empty, no page is ever closed.
  schema_recycler(const detail::pool_view& pool, catalog& types,
                  std::function<void()> raise_generation)
      : pool_{pool}, types_{types}, raise_generation_{std::move(raise_generation)} {}

  void close_page_if_due();

  [[nodiscard]] bool has_closed_page() const {
    return pool_.header().first_open_page != pool_.header().pages_wiped;
  }

  /// Whether a page is closed, and nobody stores into it any more.
  [[nodiscard]] bool may_wipe() const;

  /// The catalog must have read it.
  void wipe() const;

 private:
  detail::pool_view pool_;
  catalog& types_;
  std::function<void()> raise_generation_;
  std::uint64_t new_bytes_spent_ = 0;
  std::uint64_t patient_until_ = 0;
};

}  // namespace evtrace::inline v1::collect
