#pragma once

#include <string>
#include <unordered_map>

namespace evtrace::inline v1 {

/// Hands out each name once: a repeat gets _2, _3 and so on.
class unique_names {
 public:
  std::string take(const std::string& wanted) {
    std::size_t& uses = uses_[wanted];
    if (++uses == 1) return wanted;
    for (;; ++uses) {
      std::string numbered = wanted + (wanted.ends_with('_') ? "" : "_") + std::to_string(uses);
      if (uses_.emplace(numbered, 1).second) return numbered;
    }
  }

 private:
  std::unordered_map<std::string, std::size_t> uses_;
};

}  // namespace evtrace::inline v1
