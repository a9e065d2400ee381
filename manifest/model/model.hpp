#pragma once

#include <cstdint>
#include <evtrace/detail/wire/wire_types.hpp>
#include <evtrace/guid.hpp>
#include <optional>
#include <string>
#include <vector>

// The one model of a provider, which the XML reader and writer, the header generator, the collector
// and the decoder share. Messages are held as text, in the manifest's %1 syntax.
namespace evtrace::inline v1::model {

using detail::in_type;
using detail::out_type;

/// Where an element stands in its manifest, as a byte offset.
using place = std::size_t;

/// A field's length or count.
struct extent {
  enum class source : std::uint8_t {
    none,
    fixed,
    sibling,  ///< The earlier field `index` of the same struct or template.
    outer,    ///< The earlier field `index` of the template, seen from inside a struct.
    prefix,   ///< A u16 in front of the data, as TraceLogging has.
  };

  source from = source::none;
  std::size_t index = 0;  ///< Or the fixed number.
  std::string name{};     ///< Of the field that holds it.

  explicit operator bool() const { return from != source::none; }
  [[nodiscard]] bool in_field() const { return from == source::sibling || from == source::outer; }
  friend bool operator==(const extent&, const extent&) = default;
};

struct field {
  std::string name{};
  in_type in = in_type::unknown;
  out_type out = out_type::standard;
  std::optional<std::size_t> map{};  ///< Index into provider::maps.
  extent length{};
  extent count{};
  std::vector<field> members{};
  /// An enum whose values may be negative. A manifest allows a map only on an unsigned field.
  bool has_sign = false;
  place at = 0;
};

struct event_template {
  std::string id{};
  std::vector<field> fields{};
  std::string user_data{};  ///< One well-formed XML element with %1 inserts, or empty.
  place at = 0;
};

/// A level, opcode, keyword or map entry.
struct named_value {
  std::string name{};
  std::uint64_t value = 0;
  std::string message{};
  place at = 0;

  [[nodiscard]] const std::string& text() const { return message.empty() ? name : message; }
};

struct task : named_value {
  std::vector<named_value> opcodes{};
};

struct channel : named_value {
  std::string id{};
  std::string type{};  ///< Empty for an imported channel.
};

struct value_map {
  std::string name{};
  bool bits = false;
  std::vector<named_value> entries{};  ///< Sorted by value.
  place at = 0;
};

/// ETW's EVENT_DESCRIPTOR.
struct event_descriptor {
  std::uint16_t id = 0;
  std::uint8_t version = 0;
  std::uint8_t channel = 0;
  std::uint8_t level = 0;
  std::uint8_t opcode = 0;
  std::uint16_t task = 0;
  std::uint64_t keywords = 0;

  friend bool operator==(const event_descriptor&, const event_descriptor&) = default;
};
static_assert(sizeof(event_descriptor) == 16);

/// One text for each part of a descriptor: the names that refer to them, or what is shown for them.
struct descriptor_texts {
  std::string level{};
  std::string task{};
  std::string opcode{};
  std::string channel{};
  std::vector<std::string> keywords{};
};

struct event {
  event_descriptor descriptor{};  ///< resolve() fills in all but the id and version.
  std::string symbol{};
  std::string name{};
  std::string message{};
  descriptor_texts references{};
  descriptor_texts shown{};  ///< Filled in by resolve().
  std::string channel_name{};
  std::optional<std::size_t> layout{};  ///< Index into provider::templates.
  bool logged = true;
  place at = 0;
};

struct provider {
  std::string name{};
  guid id{};
  std::string symbol{};
  std::string message{};
  bool has_traits = false;
  std::vector<channel> channels{};
  std::vector<named_value> levels{};
  std::vector<task> tasks{};
  std::vector<named_value> opcodes{};
  std::vector<named_value> keywords{};
  std::vector<value_map> maps{};
  std::vector<event_template> templates{};
  std::vector<event> events{};
  place at = 0;

  [[nodiscard]] const std::vector<field>& fields_of(const event& owner) const {
    static const std::vector<field> none;
    return owner.layout ? templates[*owner.layout].fields : none;
  }
};

}  // namespace evtrace::inline v1::model
