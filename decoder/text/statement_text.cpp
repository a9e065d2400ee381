#include "decoder/text/statement_text.hpp"

#include <fmt/ranges.h>

#include <cstring>
#include <system_error>

#include "decoder/text/long_real_text.hpp"
#include "decoder/text/printf_conversion.hpp"
#include "decoder/text/status_names.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {
namespace {

std::string duration_text(std::uint64_t steps) {
  std::string fraction = fmt::format("{:07}", steps % filetime_per_second);
  fraction.erase(std::max<std::size_t>(fraction.find_last_not_of('0') + 1, 3));
  return fmt::format("{}.{}s", steps / filetime_per_second, fraction);
}

std::string set_text(const model::field& argument, std::uint64_t bits) {
  std::vector<std::string> names;
  for (; bits != 0; bits &= bits - 1) {
    const auto bit = static_cast<std::size_t>(std::countr_zero(bits));
    names.push_back(bit < argument.names.size() ? argument.names[bit]
                                                : fmt::format("{:#x}", bits & -bits));
  }
  return fmt::format("[{}]", fmt::join(names, ","));
}

std::string bytes_text(byte_view bytes, std::string_view separator) {
  const std::span numbers{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  return fmt::format("{:02x}", fmt::join(numbers, separator));
}

std::string from_utf32(byte_view bytes) {
  std::string text;
  for (byte_reader reader{bytes}; !reader.at_end();) {
    const auto code = reader.read<char32_t>();
    append_code_point(text, code < 0x110000 ? code : replacement_character);
  }
  return text;
}

/// As WPP shows it: 0xC0000022(STATUS_ACCESS_DENIED).
std::string status_text(status_kind kind, const field_value& value, value_formatter& values) {
  const std::string_view name = status_name(kind, static_cast<std::uint32_t>(value.bits()));
  return name.empty() ? std::string{values.plain_text(value)}
                      : fmt::format("{}({})", values.plain_text(value), name);
}

std::string flags_text(std::string_view names, std::uint64_t bits) {
  if (names.empty() || detail::is_digit(names[0])) return fmt::format("0x{:X}", bits);
  return fmt::format("{}(0x{:X})", fmt::join(split(names, "|"), " | "), bits);
}

std::string argument_text(const field_value& value, const event_schema& schema,
                          value_formatter& values) {
  const model::field& argument = *value.field;
  const std::uint64_t bits = value.bits();
  const bool negative = static_cast<std::int64_t>(bits) < 0;
  switch (argument.display) {
    case argument_display::list:
      return bits < argument.names.size() ? argument.names[bits] : std::to_string(bits);
    case argument_display::set: return set_text(argument, bits);
    case argument_display::duration:
      return negative ? "-" + duration_text(0 - bits) : duration_text(bits);
    case argument_display::due_time:
      return negative ? "in " + duration_text(0 - bits) : std::string{values.plain_text(value)};
    case argument_display::four_characters: return printable(as_text(value.bytes));
    case argument_display::utf32_text: return from_utf32(value.bytes);
    case argument_display::hex_dump: return bytes_text(value.bytes, " ");
    case argument_display::mac_address: return bytes_text(value.bytes, ":");
    case argument_display::error_number:
      return std::generic_category().message(static_cast<int>(bits));
    case argument_display::nt_status: return status_text(status_kind::nt_status, value, values);
    case argument_display::hresult: return status_text(status_kind::hresult, value, values);
    case argument_display::win32_error: return status_text(status_kind::win32_error, value, values);
    case argument_display::flags:
      return flags_text(values.text(value, schema), value.unsigned_bits());
    default: break;
  }
  const std::string_view text = values.text(value, schema);
  return std::string{value.field->in == in_type::guid ? text.substr(1, text.size() - 2) : text};
}

void append_number(text_buffer& out, printf_conversion conversion, const field_value& value,
                   bool by_evtrace) {
  if (conversion.type == 'p' && by_evtrace) {
    conversion.append_pointer(out, value.bits());
    return;
  }
  if (conversion.type == 'p') {
    conversion.type = 'X';
    conversion.precision = 2 * static_cast<int>(value.bytes.size());
  }
  conversion.append_integer(out, value.bits(), value.bytes.size());
}

/// As in FormatMessage, each '*' takes an argument, and the value is the one after those.
void append_argument(text_buffer& out, const statement_piece& piece, const decoded_event& event,
                     value_formatter& values) {
  std::size_t index = piece.insert - model::statement::first_argument;
  printf_conversion conversion{piece.conversion};
  const auto take_size = [&] {
    return index < event.top_level.size() ? static_cast<std::int64_t>(event.field(index++).bits())
                                          : 0;
  };
  if (conversion.width == printf_conversion::from_argument) conversion.set_width(take_size());
  if (conversion.precision == printf_conversion::from_argument)
    conversion.set_precision(take_size());
  if (index >= event.top_level.size()) {
    out << "<missing>";
    return;
  }
  const field_value& value = event.field(index);
  const argument_display display = value.field->display;
  const bool is_integer = display == argument_display::number ||
                          display == argument_display::enumerator ||
                          display == argument_display::flags;
  if (is_integer && conversion.type != 's') {
    append_number(out, conversion, value, event.schema->statement->by_evtrace);
  } else if (display == argument_display::real && conversion.type != 's') {
    conversion.append_real(out, number_of(value));
  } else if (display == argument_display::long_real) {
    append_long_real(out, conversion, value.bytes);
  } else if (display == argument_display::error_number && conversion.has_flag('#')) {
    const auto number = static_cast<int>(value.bits());
    const char* const name = ::strerrorname_np(number);
    conversion.append_text(out, name != nullptr ? name : std::to_string(number));
  } else {
    conversion.append_text(out, argument_text(value, *event.schema, values));
  }
}

void append_prefix_value(text_buffer& out, std::size_t insert, const decoded_event& event) {
  switch (insert) {
    case 1: out << event.schema->provider_name; break;
    case 2: out << event.schema->statement->file_line; break;
    case 3: out << event.header().thread_id; break;
    case 4: time_formatter{}.append(out, event.record.time); break;
    case 7: out << event.record.sequence; break;
    case 8: out << event.header().process_id; break;
    case 9: out << event.record.processor; break;
    default: out << '0';  // A message has no kernel or user time.
  }
}

}  // namespace

void append_statement_message(text_buffer& out, const decoded_event& event,
                              value_formatter& values) {
  for (const statement_piece& piece : event.schema->statement_message) {
    out << piece.text;
    if (piece.insert >= model::statement::first_argument) {
      append_argument(out, piece, event, values);
    } else if (piece.insert != statement_piece::no_insert) {
      append_prefix_value(out, piece.insert, event);
    }
  }
}

}  // namespace evtrace::inline v1::decode
