#include "decoder/text/value_text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/model/vocabulary.hpp"
#include "decoder/text/braced_text.hpp"
#include "decoder/text/escaping.hpp"
#include "decoder/text/statement_text.hpp"
#include "decoder/text/windows_values.hpp"
#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {
namespace {

/// The session's own messages count events, and a manifest has no way to choose a singular.
void use_singular(text_buffer& message) {
  std::string text = " " + std::string{message.view()};
  for (const std::string count : {" 1 event", " 1 earlier event"}) {
    constexpr std::string_view plural = "s were";
    if (const std::size_t at = text.find(count + std::string{plural}); at != std::string::npos)
      text.replace(at + count.size(), plural.size(), " was");
  }
  message.clear();
  message << std::string_view{text}.substr(1);
}

bool is_wide(const model::field& field) {
  return model::is_wide_text(field.in) || field.in == in_type::uint16;
}

bool is_number(const model::field& field) {
  return model::is_integer(field.in) || field.in == in_type::pointer;
}

bool is_hexadecimal(const model::field& field) {
  switch (field.out) {
    case out_type::hex:
    case out_type::win32_error:
    case out_type::ntstatus:
    case out_type::hresult:
    case out_type::code_pointer: return true;
    case out_type::signed_integer:
    case out_type::unsigned_integer: return false;
    default: return field.in > in_type::uint64;
  }
}

/// A message that says "{0} ms" needs no second unit.
bool starts_with_unit(std::string_view text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(" ,.;:)]!?"));
  for (const std::string_view unit : {"ns", "us", "\xC2\xB5s", "ms", "s", "min", "h", "d"}) {
    if (equal_ignoring_case(word, unit)) return true;
  }
  for (const std::string_view stem :
       {"nano", "micro", "milli", "nsec", "usec", "msec", "sec", "minute", "hour", "day"}) {
    if (equal_ignoring_case(word.substr(0, stem.size()), stem)) return true;
  }
  return false;
}

/// The shortest text that reads back as the same value.
template <class Real>
void append_real(text_buffer& out, Real number) {
  if (std::isnan(number)) {
    out << "NaN";
  } else if (std::isinf(number)) {
    out << (number < 0 ? "-Infinity" : "Infinity");
  } else {
    std::array<char, 32> digits{};
    out << std::string_view{digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr};
  }
}

}  // namespace

bool is_string(const model::field& field) {
  const bool is_character =
      field.out == out_type::string &&
      (field.in == in_type::int8 || field.in == in_type::uint8 || field.in == in_type::uint16);
  return is_character || model::is_text(field.in);
}

value_kind kind_of(const model::field& field) {
  if (field.map || is_string(field) || field.out == out_type::code_pointer) return value_kind::text;
  if (field.in == in_type::boolean || (is_number(field) && field.out == out_type::boolean))
    return value_kind::boolean;
  if (field.in == in_type::float32 || field.in == in_type::float64) return value_kind::real;
  const bool decimal = is_number(field) && !is_hexadecimal(field) && field.out != out_type::ipv4 &&
                       field.out != out_type::filetime;
  return decimal ? value_kind::integer : value_kind::token;
}

std::string_view value_formatter::text(const field_value& value, const event_schema& schema) {
  if (value.form == field_value::shape::scalar) [[likely]]
    return scalar_text(value, schema);
  composite_.clear();
  append_composite(value, schema, false);
  return composite_.view();
}

std::string_view value_formatter::text_with_units(const field_value& value,
                                                  const event_schema& schema) {
  if (value.form == field_value::shape::scalar && value.field->notes.unit.empty() &&
      !is_absent(value)) [[likely]]
    return scalar_text(value, schema);
  composite_.clear();
  append_composite(value, schema, true);
  return composite_.view();
}

void value_formatter::append_composite(const field_value& value, const event_schema& schema,
                                       bool with_units) {
  if (is_absent(value)) {
    composite_ << "null";
    return;
  }
  if (value.form == field_value::shape::scalar) {
    const std::string_view shown = scalar_text(value, schema);
    // Quoted, or one text with a comma would pass for two.
    is_string(*value.field) ? composite_ << json_string{shown} : composite_ << shown;
    if (with_units) composite_ << value.field->notes.unit;
    return;
  }
  const bool is_array = value.form == field_value::shape::array;
  composite_ << (is_array ? '[' : '{');
  bool any = false;
  value.for_each_shown_child([&](const field_value& child) {
    if (std::exchange(any, true)) composite_ << ", ";
    if (!is_array) composite_ << child.field->label() << '=';
    append_composite(child, schema, with_units);
  });
  composite_ << (is_array ? ']' : '}');
}

std::string_view value_formatter::scalar_text(const field_value& value,
                                              const event_schema& schema) {
  const model::field& field = *value.field;
  if (!field.map || !is_number(field)) [[likely]]
    return plain_text(value);
  converted_.clear();
  model::append_mapped(converted_, schema.maps[*field.map], value);
  return converted_;
}

std::string_view value_formatter::plain_text(const field_value& value) {
  if (is_string(*value.field)) return string_text(value);
  scalar_.clear();
  if (is_number(*value.field)) {
    append_integer(value);
  } else {
    append_other(value);
  }
  return scalar_.view();
}

std::string_view value_formatter::string_text(const field_value& value) {
  const std::string_view bytes = as_text(value.bytes);
  const bool wide = is_wide(*value.field);
  if (!wide && (value.field->out == out_type::utf8 || is_utf8(bytes))) return bytes;
  if (!wide) return converted_ = from_unknown_code_page(bytes);
  converted_.clear();
  append_utf16le(converted_, value.bytes);
  return converted_;
}

void value_formatter::append_integer(const field_value& value) {
  const model::field& field = *value.field;
  if (field.out == out_type::boolean) {
    scalar_ << (value.bits() != 0 ? "true" : "false");
  } else if (field.out == out_type::port && value.bytes.size() == 2) {
    scalar_ << __builtin_bswap16(static_cast<std::uint16_t>(value.bits()));
  } else if (field.out == out_type::ipv4) {
    append_ip_address(scalar_, value.bytes);
  } else if (field.out == out_type::filetime) {
    append_other(value);
  } else if (is_hexadecimal(field)) {
    scalar_.hex(value.unsigned_bits());
    if (value.note != nullptr && !value.note->empty()) scalar_ << ' ' << *value.note;
  } else if (model::is_signed(field) || field.out == out_type::signed_integer) {
    scalar_ << static_cast<std::int64_t>(value.bits());
  } else {
    scalar_ << value.bits();
  }
}

void value_formatter::append_other(const field_value& value) {
  byte_reader bytes{value.bytes};
  const out_type shown = value.field->out;
  switch (is_number(*value.field) ? in_type::filetime : value.field->in) {
    case in_type::float32: append_real(scalar_, bytes.read<float>()); break;
    case in_type::float64: append_real(scalar_, bytes.read<double>()); break;
    case in_type::boolean: scalar_ << (value.bits() != 0 ? "true" : "false"); break;
    case in_type::guid: scalar_ << '{' << bytes.read<guid>() << '}'; break;
    case in_type::systemtime: append_systemtime(scalar_, value.bytes); break;
    case in_type::sid:
    case in_type::token_sid: append_sid(scalar_, value.bytes); break;
    case in_type::filetime:
      if (value.bits() > INT64_MAX) {
        scalar_.hex(value.bits());
      } else {
        times_.append(scalar_, {static_cast<std::int64_t>(value.bits())});
      }
      break;
    default:
      if (shown == out_type::ipv6) {
        append_ip_address(scalar_, value.bytes);
      } else if (shown == out_type::socket_address) {
        append_socket_address(scalar_, value.bytes);
      } else {
        append_binary(scalar_, value.bytes);
      }
  }
}

std::string_view value_formatter::message(const decoded_event& event) {
  message_.clear();
  if (event.schema->statement != nullptr) append_statement_message(message_, event, *this);
  if (!event.schema->braced_message.empty()) append_braced_message(message_, event, *this);
  const auto& pieces = event.schema->message.pieces;
  for (const message_template::piece& piece : pieces) {
    message_ << piece.text;
    if (piece.field < event.top_level.size()) {
      const field_value& value = event.shown_field(piece.field);
      const bool has_unit = !value.field->notes.unit.empty();
      if (has_unit && !is_absent(value) && &piece != &pieces.back() &&
          starts_with_unit((&piece + 1)->text)) {
        message_ << text(value, *event.schema);
      } else if (has_unit || !append_if_decimal(message_, value)) {
        message_ << text_with_units(value, *event.schema);
      }
    } else if (piece.field != message_template::no_field) {
      message_ << '%' << piece.field + 1;
    }
  }
  if (event.provider() == model::session_provider_id) [[unlikely]]
    use_singular(message_);
  return message_.view();
}

}  // namespace evtrace::inline v1::decode
