#pragma once

#include "support/recent_map.hpp"

namespace evtrace::inline v1::decode {

/// Things whose ids are used again. It keeps those that are alive, and the last few that ended,
/// which some records still refer to.
template <class Key, class Value, std::size_t Recent = 1 << 12>
class lifetimes {
 public:
  /// A new one, unless one is alive.
  Value& obtain(const Key& key) { return alive_[key]; }

  Value* find_alive(const Key& key) {
    const auto found = alive_.find(key);
    return found != alive_.end() ? &found->second : nullptr;
  }

  /// Valid until the next call.
  Value* find(const Key& key) {
    Value* const found = find_alive(key);
    return found != nullptr ? found : ended_.find(key);
  }

  void end(const Key& key) {
    if (auto node = alive_.extract(key)) ended_.set(key, std::move(node.mapped()));
  }

 private:
  std::map<Key, Value> alive_;
  recent_map<Key, Value, Recent> ended_;
};

}  // namespace evtrace::inline v1::decode
