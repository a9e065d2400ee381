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
    const etl::event_header& header = event.header();
    if (!cached.rendered || cached.provider != header.provider ||
        std::memcmp(&cached.descriptor, &header.descriptor, sizeof cached.descriptor) != 0)
        [[unlikely]]
      cached = {header.provider, header.descriptor, std::make_unique<Rendered>(render())};
    return *cached.rendered;
  }

 private:
  struct entry {
    guid provider{};
    model::event_descriptor descriptor{};
    std::unique_ptr<Rendered> rendered;
  };
  std::vector<entry> entries_;
};

}  // namespace evtrace::inline v1::decode
