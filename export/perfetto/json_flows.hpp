#pragma once

#include <unordered_map>

#include "analysis/spans/span.hpp"
#include "export/perfetto/flows.hpp"

namespace evtrace::inline v1::exports {

/// The arrows from spans to their children on other threads. Each end is written with its slice.
class json_flows {
 public:
  struct ends {
    std::vector<std::uint64_t> outgoing;
    bool has_incoming = false;  ///< Whose id is the span's own serial.
  };

  void add(const analysis::span& owner, const analysis::span& child) {
    if (owner.thread == child.thread || !owner.selected) return;
    std::vector<std::uint64_t>& outgoing = by_serial_[owner.serial].outgoing;
    if (outgoing.size() == most_flows) return;
    outgoing.push_back(child.serial);
    by_serial_[child.serial].has_incoming = true;
  }

  std::optional<ends> take(const analysis::span& finished) {
    auto found = by_serial_.extract(finished.serial);
    return found ? std::optional{std::move(found.mapped())} : std::nullopt;
  }

 private:
  std::unordered_map<std::uint64_t, ends> by_serial_;
};

}  // namespace evtrace::inline v1::exports
