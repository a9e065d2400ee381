#pragma once

#include <map>

#include "decoder/events/per_schema_cache.hpp"
#include "decoder/text/time_text.hpp"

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

  void add(const decode::decoded_event& event) {
    const etl::event_header& header = event.header();
    ++*counters_.get(event, [&] {
      const guid& id = event.schema->origin == decode::schema_origin::classic
                           ? event.schema->event_class
                           : event.provider();
      return &by_kind[{event.provider_label(), event.name_label(), id, header.descriptor.id,
                       header.descriptor.version, header.descriptor.task,
                       header.descriptor.opcode}];
    });
    first = total++ == 0 ? event.record->time : std::min(first, event.record->time);
    last = std::max(last, event.record->time);
  }

  std::map<kind, std::uint64_t> by_kind;
  std::uint64_t total = 0;
  decode::moment first;
  decode::moment last;

 private:
  decode::per_schema_cache<std::uint64_t*> counters_;
};

}  // namespace evtrace::inline v1::analysis
