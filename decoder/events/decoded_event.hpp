#pragma once

#include "decoder/events/stack_frame.hpp"
#include "decoder/schemas/event_schema.hpp"
#include "etl/read/record_merger.hpp"
#include "manifest/model/payload.hpp"

namespace evtrace::inline v1::decode {

using model::field_value;

/// Valid until the next event is decoded.
struct decoded_event : model::payload_values {
  const etl::located_record* record = nullptr;
  const event_schema* schema = nullptr;
  guid provider{};
  std::vector<stack_frame> stack{};
  std::string_view process_name{};
  std::string_view thread_name{};
  /// While this stays, so do the process, the thread and their names.
  std::uint64_t writer_serial = 0;
  std::uint32_t milliseconds_per_cpu_tick = 0;

  [[nodiscard]] const etl::event_header& header() const { return record->header; }

  /// The schema's names, or else what the header says.
  [[nodiscard]] std::string provider_label() const {
    if (!schema->provider_name.empty()) return schema->provider_name;
    return "{" + to_string(provider) + "}";
  }
  [[nodiscard]] std::string name_label() const {
    if (!schema->name.empty()) return schema->name;
    const bool by_opcode = schema->origin == schema_origin::classic;
    return by_opcode ? "Opcode" + std::to_string(header().opcode)
                     : "Event" + std::to_string(header().id);
  }

  [[nodiscard]] std::optional<guid> related_activity() const {
    if (record->items.empty()) return std::nullopt;
    const byte_view item = record->item(etl::item_type::related_activity);
    return item.size() == sizeof(guid) ? std::optional{byte_reader{item}.read<guid>()}
                                       : std::nullopt;
  }
};

}  // namespace evtrace::inline v1::decode
