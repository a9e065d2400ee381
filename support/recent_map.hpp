#pragma once

#include <map>
#include <utility>

namespace evtrace::inline v1 {

/// A map of bounded size. It forgets an entry only when `Recent` others have been used since.
template <class Key, class Value, std::size_t Recent = 1 << 17>
class recent_map {
 public:
  /// Null if there is none. Valid until the next call.
  Value* find(const Key& key) {
    if (const auto found = newer_.find(key); found != newer_.end()) return &found->second;
    auto node = older_.extract(key);
    return node ? &add(key, std::move(node.mapped())) : nullptr;
  }

  void set(const Key& key, Value value) {
    older_.erase(key);
    add(key, std::move(value));
  }

  [[nodiscard]] bool empty() const { return newer_.empty() && older_.empty(); }

  void erase(const Key& key) {
    newer_.erase(key);
    older_.erase(key);
  }

 private:
  Value& add(const Key& key, Value value) {
    if (newer_.size() >= Recent) older_ = std::exchange(newer_, {});
    return newer_.insert_or_assign(key, std::move(value)).first->second;
  }

  std::map<Key, Value> newer_;
  std::map<Key, Value> older_;
};

}  // namespace evtrace::inline v1
