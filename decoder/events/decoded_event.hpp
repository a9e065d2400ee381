#pragma once

#include "decoder/events/learned_record.hpp"
#include "decoder/events/stack_frame.hpp"
#include "manifest/model/payload.hpp"

namespace evtrace::inline v1::decode {

using model::field_value;

inline bool is_code_pointer(const field_value& value) {
  return value.field->out == out_type::code_pointer && value.form == field_value::shape::scalar;
}

/// A record's payload, cut into values. It lasts as long as the record.
struct decoded_event : model::payload_values {
  const learned_record* record = nullptr;
  const event_schema* schema = nullptr;
  std::vector<stack_frame> stack{};
  std::vector<std::string> notes{};  ///< What each code pointer points to.

  void set_notes(std::vector<std::string> texts) {
    notes = std::move(texts);
    std::size_t next = 0;
    for (field_value& value : values) {
      if (next < notes.size() && is_code_pointer(value)) value.note = &notes[next++];
    }
  }

  [[nodiscard]] const etl::event_header& header() const { return record->header; }
  [[nodiscard]] const guid& provider() const { return record->provider; }
  [[nodiscard]] std::string_view process_name() const { return record->writer->process; }
  [[nodiscard]] std::string_view thread_name() const { return record->writer->thread; }

  /// The schema's names, or else what the header says.
  [[nodiscard]] std::string provider_label() const {
    if (!schema->provider_name.empty()) return schema->provider_name;
    return "{" + to_string(provider()) + "}";
  }
  [[nodiscard]] std::string name_label() const {
    if (!schema->name.empty()) return schema->name;
    const bool by_opcode = schema->origin == schema_origin::classic;
    return by_opcode ? "Opcode" + std::to_string(header().descriptor.opcode)
                     : "Event" + std::to_string(header().descriptor.id);
  }

  [[nodiscard]] std::optional<guid> related_activity() const {
    const byte_view item = record->item<etl::item_type::related_activity>();
    return item.size() == sizeof(guid) ? std::optional{byte_reader{item}.read<guid>()}
                                       : std::nullopt;
  }
};

/// Reads only the record, and writes only `into`, whose memory it reuses. So any thread may decode
/// any record, in any order.
inline void decode_record(const learned_record& record, decoded_event& into) {
  into.record = &record;
  into.schema = record.schema;
  into.stack.clear();
  into.notes.clear();
  into.read(record.schema->fields, record.completed.empty() ? record.payload : record.completed,
            record.pointer_size);
}

}  // namespace evtrace::inline v1::decode
