#pragma once

#include <map>

#include "analysis/vocabulary.hpp"

namespace evtrace::inline v1::analysis {

/// How many events of each kind there were, and from when to when.
class event_counts {
 public:
  struct kind {
    std::string provider;
    std::string name;
    guid provider_id;
    std::uint16_t id;
    std::uint8_t version;
    std::uint16_t task;
    std::uint8_t opcode;
    friend auto operator<=>(const kind&, const kind&) = default;
  };

  void add(const event& next) {
    const std::size_t index = next.type->index;
    if (index >= by_type_.size()) [[unlikely]]
      by_type_.resize(index + 1);
    auto& [type, count] = by_type_[index];
    type = next.type;
    ++count;
    ++total;
    if (next.time < time.start) [[unlikely]]
      time.start = next.time;
    time.end = std::max(time.end, next.time);
  }

  [[nodiscard]] std::map<kind, std::uint64_t> by_kind() const {
    std::map<kind, std::uint64_t> counts;
    for (const auto& [type, count] : by_type_) {
      if (type == nullptr) continue;
      const bool is_classic = type->schema->origin == decode::schema_origin::classic;
      const model::event_descriptor& descriptor = type->descriptor;
      counts[{type->provider_label, type->name_label,
              is_classic ? type->schema->event_class : type->provider, descriptor.id,
              descriptor.version, descriptor.task, descriptor.opcode}] += count;
    }
    return counts;
  }

  std::uint64_t total = 0;
  interval time{INT64_MAX, INT64_MIN};  ///< From the first to the last, if there are any.

 private:
  std::vector<std::pair<const event_type*, std::uint64_t>> by_type_;
};

}  // namespace evtrace::inline v1::analysis
