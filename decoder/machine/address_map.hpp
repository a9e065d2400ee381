#pragma once

#include <cstdint>
#include <map>

namespace evtrace::inline v1::decode {

/// What lies where in one process.
template <class Value>
class address_map {
 public:
  /// Whatever was there before has been unloaded.
  void put(std::uint64_t start, std::uint64_t size, Value value) {
    const std::uint64_t end = start + size;
    if (end <= start) return;
    auto old = by_end_.upper_bound(start);
    while (old != by_end_.end() && old->second.start < end) old = by_end_.erase(old);
    by_end_.emplace_hint(old, end, range{start, std::move(value)});
  }

  void erase(std::uint64_t start) {
    const auto found = by_end_.upper_bound(start);
    if (found != by_end_.end() && found->second.start == start) by_end_.erase(found);
  }

  [[nodiscard]] const Value* find(std::uint64_t address) const {
    const auto found = by_end_.upper_bound(address);
    return found != by_end_.end() && found->second.start <= address ? &found->second.value
                                                                    : nullptr;
  }

 private:
  struct range {
    std::uint64_t start;
    Value value;
  };

  std::map<std::uint64_t, range> by_end_;
};

}  // namespace evtrace::inline v1::decode
