#pragma once

#include "event_schema.hpp"
#include "record_merger.hpp"

namespace evtrace::inline v1::decode {

/// A field, an element or a member. Values lie in one list, each followed by all that it contains.
struct field_value {
  enum class shape : std::uint8_t { scalar, array, structure };

  const model::field* field = nullptr;
  byte_view bytes{};  ///< A scalar's, without its count or terminator.
  std::uint32_t descendants = 0;
  shape form = shape::scalar;

  /// The bytes as an integer, sign-extended if its type is signed.
  [[nodiscard]] std::uint64_t bits() const {
    byte_reader reader{bytes};
    const bool is_signed =
        field->in == in_type::int8 || field->in == in_type::int16 || field->in == in_type::int32;
    const auto widen = [is_signed]<class T>(T narrow) {
      return is_signed ? static_cast<std::uint64_t>(static_cast<std::make_signed_t<T>>(narrow))
                       : narrow;
    };
    if (bytes.size() == 4) return widen(reader.read<std::uint32_t>());
    if (bytes.size() == 2) return widen(reader.read<std::uint16_t>());
    if (bytes.size() == 1) return widen(reader.read<std::uint8_t>());
    return reader.read<std::uint64_t>();
  }

  [[nodiscard]] const field_value* next_sibling() const { return this + 1 + descendants; }

  template <class Visit>
  void for_each_child(Visit visit) const {
    for (const field_value* child = this + 1; child != next_sibling();
         child = child->next_sibling())
      visit(*child);
  }
};

/// Valid until the next event is decoded.
struct decoded_event {
  const etl::located_record* record = nullptr;
  const event_schema* schema = nullptr;
  guid provider{};
  std::vector<field_value> values{};
  std::vector<std::uint32_t> top_level{};  ///< Where each of the template's fields is in `values`.
  const model::field* unfit = nullptr;     ///< The field at which the payload ran out, if it did.
  byte_view undecoded{};                   ///< What is left of the payload.
  std::string_view process_name{};
  std::string_view thread_name{};
  std::uint32_t milliseconds_per_cpu_tick = 0;

  [[nodiscard]] const etl::event_header& header() const { return record->header; }
  [[nodiscard]] const field_value& field(std::size_t index) const {
    return values[top_level[index]];
  }
  [[nodiscard]] bool fits() const { return unfit == nullptr && undecoded.empty(); }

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

  [[nodiscard]] const field_value* find(std::string_view name) const {
    for (const std::uint32_t at : top_level) {
      if (values[at].field->name == name) return &values[at];
    }
    return nullptr;
  }

  [[nodiscard]] std::optional<guid> related_activity() const {
    if (record->items.empty()) return std::nullopt;
    const byte_view item = record->item(etl::item_type::related_activity);
    return item.size() == sizeof(guid) ? std::optional{byte_reader{item}.read<guid>()}
                                       : std::nullopt;
  }
};

}  // namespace evtrace::inline v1::decode
