#include "sdk/windows/text/statement_text.hpp"

#include <cstring>
#include <evtrace/detail/statements/arguments.hpp>
#include <utility>

#include "sdk/windows/text/values.hpp"

namespace evtrace::inline v1::detail {
namespace {

struct printf_argument {
  log_item item{};
  stored_field field{};
  byte_view bytes{};

  [[nodiscard]] std::uint64_t bits() const { return field.widen(number_in(bytes)); }
};

stored_field field_for(log_item item) {
  const auto typed = [](in_type in, out_type out = out_type::standard, std::uint16_t length = 0) {
    return stored_field{.name = {}, .in = in, .out = out, .length = length};
  };
  switch (item) {
    case log_item::int32:
    case log_item::error_number: return typed(in_type::int32);
    case log_item::uint32: return typed(in_type::uint32);
    case log_item::int64:
    case log_item::named_value: return typed(in_type::int64);
    case log_item::real: return typed(in_type::float64);
    case log_item::long_real: return typed(in_type::binary, out_type::standard, 10);
    case log_item::text: return typed(in_type::counted_ansi_string);
    case log_item::utf16_text: return typed(in_type::counted_unicode_string);
    case log_item::guid: return typed(in_type::guid);
    case log_item::ipv4: return typed(in_type::uint32, out_type::ipv4);
    case log_item::ipv6: return typed(in_type::binary, out_type::ipv6, 16);
    case log_item::port: return typed(in_type::uint16, out_type::port);
    case log_item::boolean: return typed(in_type::boolean, out_type::standard, 1);
    case log_item::hex_dump: return typed(in_type::counted_binary);
    default: return typed(in_type::uint64);
  }
}

/// A statement stores its arguments in the order in which its format takes them.
class printf_arguments {
 public:
  printf_arguments(byte_view section, byte_view payload) : items_{section}, payload_{payload} {
    left_ = items_.read<std::uint8_t>();
  }

  printf_argument take() {
    --left_;
    printf_argument next{.item = items_.read<log_item>()};
    next.field = field_for(next.item);
    if (next.item == log_item::named_value || next.item == log_item::named_bits)
      next.field.map = {next.item == log_item::named_bits ? map_kind::bits : map_kind::values,
                        items_};
    next.bytes = take_scalar(next.field, payload_);
    return next;
  }

  [[nodiscard]] printf_argument last() const {
    printf_arguments rest = *this;
    while (rest.left_ > 1) rest.take();
    return rest.take();
  }

 private:
  byte_reader items_;
  byte_reader payload_;
  int left_ = 0;
};

text_style style_of(const conversion& found, printf_arguments& arguments) {
  text_style style{{}, true};
  if (found.is_named()) return style;
  const auto has = [&](char flag) {
    return std::find(found.flags, found.flags_end, flag) != found.flags_end;
  };
  const auto size_of = [&](conversion::size given) {
    return given.value != conversion::star
               ? given.value
               : static_cast<int>(std::clamp<std::int64_t>(
                     static_cast<std::int64_t>(arguments.take().bits()), -UINT16_MAX, UINT16_MAX));
  };
  const int width = found.width.value != conversion::absent ? size_of(found.width) : 0;
  style.align = has('-') || width < 0 ? '<' : '\0';
  style.sign = has('+') ? '+' : has(' ') ? ' ' : '\0';
  style.alternate = has('#');
  style.zeros = has('0');
  style.width.value = std::abs(width);
  style.precision.value = size_of(found.precision);
  style.type = found.end[-1];
  return style;
}

void add_printf_integer(text_sink& out, const text_style& style, std::string_view length,
                        const printf_argument& value) {
  const std::size_t size = length == "hh" || length == "w8" || length == "wf8" ? 1
                           : length == "h" || length == "w16"                  ? 2
                                                                               : value.bytes.size();
  const bool is_signed = style.type == 'd' || style.type == 'i';
  const stored_field narrowed{.name = {}, .in = integer_type(size, is_signed)};
  add_integer(out, style, narrowed.widen(number_in(value.bytes.first(size))), is_signed);
}

void add_as_text(text_sink& out, const conversion& found, const printf_argument& value) {
  if (found.kind == conversion_kind::integer) {
    const bool is_wide = found.end[-1] == 'C' || found.end[-2] == 'l';
    is_wide ? add_utf16(out, value.bytes.first(2))
            : static_cast<void>(out << as_text(value.bytes)[0]);
  } else if (value.item == log_item::pointer) {
    value.bits() != 0 ? add_digits(out << "0x", value.bits(), 16)
                      : static_cast<void>(out << "(nil)");
  } else if (value.item == log_item::guid) {
    const auto text = byte_reader{value.bytes}.read<guid>().to_chars();
    out << std::string_view{text.data(), text.size()};
  } else if (value.item == log_item::error_number) {
    std::array<char, 128> text{};
    strerror_s(text.data(), text.size(), static_cast<int>(value.bits()));
    out << std::string_view{text.data()};
  } else if (value.item == log_item::hex_dump) {
    for (const std::byte& next : value.bytes)
      add_digits(out << (&next != value.bytes.data() ? " " : ""),
                 std::to_integer<std::uint64_t>(next), 16, 2);
  } else if (const std::string_view name = value.field.map.name_of(value.bits() & UINT32_MAX);
             value.item == log_item::named_value && !name.empty()) {
    out << name;
  } else {
    add_scalar(out, value.field, value.bytes);
  }
}

void add_conversion(text_sink& out, const conversion& found, printf_arguments& arguments) {
  const text_style style = style_of(found, arguments);
  const bool is_last = found.kind == conversion_kind::errno_of_call && !found.has_star();
  const printf_argument value = is_last ? arguments.last() : arguments.take();
  if (found.kind == conversion_kind::integer && (style.type | 32) != 'c')
    return add_printf_integer(out, style, {found.length, found.end - 1}, value);
  if (value.item == log_item::real)
    return add_real(out, style, byte_reader{value.bytes}.read<double>());
  if (value.item == log_item::long_real) {
    long double number = 0;
    std::memcpy(&number, value.bytes.data(), std::min(value.bytes.size(), sizeof number));
    return add_real(out, style, number);
  }
  const std::size_t start = out.size();
  add_as_text(out, found, value);
  if (found.kind != conversion_kind::integer && style.precision.value >= 0 &&
      value.item != log_item::pointer)
    out.cut_to(std::min(out.size(), start + static_cast<std::size_t>(style.precision.value)));
  pad(out, start, style, '>');
}

void add_printf_text(text_sink& out, const stored_place& place, printf_arguments arguments) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is terminated
  for (const char* at = place.format.data();;) {
    const conversion found = next_conversion(at);
    out << std::string_view{std::exchange(at, found.end), found.begin};
    const std::string_view whole{found.begin, found.end};
    if (found.kind == conversion_kind::end) return;
    if (found.kind == conversion_kind::percent) {
      out << '%';
    } else if (found.kind != conversion_kind::place) {
      add_conversion(out, found, arguments);
    } else if (equal_ignoring_case(whole, "%!LINE!")) {
      add_digits(out, place.line);
    } else {
      out << (equal_ignoring_case(whole, "%!FILE!") ? place.file : place.function);
    }
  }
}

}  // namespace

void add_statement_text(text_sink& out, const stored_place& place, byte_view arguments,
                        byte_view payload) noexcept {
  using enum statement_role;
  if (byte_reader rest{arguments};
      rest.read<std::uint8_t>() == 1 && rest.read<log_item>() == log_item::described)
    return add_braced_text(out, place.format, rest.rest(), payload);
  const bool has_brackets = place.role == enter && !place.format.empty();
  if (place.role != plain) out << (place.role == enter ? "-> " : "<- ") << place.function;
  out << (has_brackets                       ? "("
          : place.role == leave_with_result  ? " = "
          : place.role == leave_by_exception ? " by exception"
                                             : "");
  add_printf_text(out, place, {arguments, payload});
  if (has_brackets) out << ')';
}

}  // namespace evtrace::inline v1::detail
