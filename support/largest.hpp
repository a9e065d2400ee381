#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace evtrace::inline v1 {

/// Keeps so many items, those with the largest keys. Of equal ones it keeps the earlier.
template <class Item>
class largest {
 public:
  explicit largest(std::size_t most) : most_{most} {}

  [[nodiscard]] bool would_keep(std::int64_t key) const {
    return heap_.size() < most_ || (most_ != 0 && key > heap_.front().key);
  }

  /// Only if it would_keep. Returns the item that had to go, or an empty one.
  Item add(std::int64_t key, Item item) {
    heap_.push_back({key, ++added_, std::move(item)});
    std::ranges::push_heap(heap_, comes_first);
    if (heap_.size() <= most_) return {};
    std::ranges::pop_heap(heap_, comes_first);
    Item least = std::move(heap_.back().item);
    heap_.pop_back();
    return least;
  }

  /// The largest first.
  std::vector<Item> take() {
    std::ranges::sort_heap(heap_, comes_first);
    std::vector<Item> items;
    items.reserve(heap_.size());
    for (entry& next : heap_) items.push_back(std::move(next.item));
    heap_.clear();
    return items;
  }

 private:
  struct entry {
    std::int64_t key;
    std::uint64_t order;
    Item item;
  };

  static bool comes_first(const entry& a, const entry& b) {
    return a.key != b.key ? a.key > b.key : a.order < b.order;
  }

  std::size_t most_;
  std::uint64_t added_ = 0;
  std::vector<entry> heap_;
};

}  // namespace evtrace::inline v1
