#pragma once

#include <limits>

#include "base/model/vocabulary.hpp"
#include "decoder/events/decoded_event.hpp"
#include "decoder/text/time_text.hpp"

namespace evtrace::inline v1::decode {

/// What a scalar is, for the outputs that keep types.
enum class value_kind : std::uint8_t {
  integer,
  real,
  boolean,
  text,   ///< From the trace or a manifest: it may hold anything.
  token,  ///< Made here of safe ASCII: hexadecimal, a GUID, a time, an address.
};

value_kind kind_of(const model::field& field);

/// Whether it is one character, or a string of them.
bool is_string(const model::field& field);

inline bool is_absent(const field_value& value) {
  return value.state == field_value::presence::absent;
}

inline bool is_quoted_in_text(const field_value& value) {
  return value.form == field_value::shape::scalar && !value.field->map &&
         kind_of(*value.field) == value_kind::text && !is_absent(value) &&
         !value.field->notes.is_name;
}

/// NaN unless it is an integer, a real or a boolean.
inline double number_of(const field_value& value) {
  const value_kind kind = kind_of(*value.field);
  if (value.form != field_value::shape::scalar || is_absent(value) || kind > value_kind::boolean)
    return std::numeric_limits<double>::quiet_NaN();
  byte_reader bytes{value.bytes};
  if (kind == value_kind::real)
    return value.bytes.size() == 4 ? bytes.read<float>() : bytes.read<double>();
  return model::is_signed(*value.field)
             ? static_cast<double>(static_cast<std::int64_t>(value.bits()))
             : static_cast<double>(value.bits());
}

/// The commonest kind of value, which needs no buffer between and no escaping.
inline bool is_plain_decimal(const field_value& value) {
  const model::field& field = *value.field;
  return field.in >= in_type::int8 && field.in <= in_type::uint64 &&
         field.out == out_type::standard && !field.map &&
         value.form == field_value::shape::scalar && value.state == field_value::presence::shown;
}

inline bool append_if_decimal(text_buffer& out, const field_value& value) {
  if (!is_plain_decimal(value)) return false;
  model::is_signed(*value.field) ? out << static_cast<std::int64_t>(value.bits())
                                 : out << value.bits();
  return true;
}

/// Turns values into text, which is not yet escaped. A result lasts until the next call.
class value_formatter {
 public:
  /// An array as [1, "two"] and a struct as {name=a, other=b}.
  std::string_view text(const field_value& value, const event_schema& schema);

  /// The same for people to read: a duration has its unit.
  std::string_view text_with_units(const field_value& value, const event_schema& schema);

  /// A scalar without its map.
  std::string_view plain_text(const field_value& value);

  /// The event's message, filled in.
  std::string_view message(const decoded_event& event);

 private:
  void append_composite(const field_value& value, const event_schema& schema, bool with_units);
  std::string_view scalar_text(const field_value& value, const event_schema& schema);

  std::string_view string_text(const field_value& value);
  void append_integer(const field_value& value);
  void append_other(const field_value& value);

  text_buffer scalar_;
  text_buffer composite_;
  text_buffer message_;
  std::string converted_;
  time_formatter times_;
};

}  // namespace evtrace::inline v1::decode
