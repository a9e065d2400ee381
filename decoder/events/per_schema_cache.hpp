#pragma once

#include <cstring>
#include <memory>

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// What is worked out once for each schema, and again if an event's descriptor differs.
template <class Rendered>
class per_schema_cache {
 public:
  template <class Render>
  const Rendered& get(const decoded_event& event, Render render) {
    if (event.schema->serial >= entries_.size()) [[unlikely]]
      entries_.resize(event.schema->serial + 1);
    entry& cached = entries_[event.schema->serial];
    const identity current{event.header().provider, event.header().descriptor};
    if (!cached.rendered || std::memcmp(&cached.made_for, &current, sizeof current) != 0)
        [[unlikely]]
      cached = {current, std::make_unique<Rendered>(render())};
    return *cached.rendered;
  }

 private:
  struct identity {
    guid provider;
    model::event_descriptor descriptor;
  };

  struct entry {
    identity made_for{};
    std::unique_ptr<Rendered> rendered;
  };
  std::vector<entry> entries_;
};

}  // namespace evtrace::inline v1::decode
