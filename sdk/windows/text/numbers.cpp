#include "sdk/windows/text/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace evtrace::inline v1::detail {
namespace {

bool is_upper_case(char type) { return type >= 'A' && type <= 'Z'; }

void add_sign(text_sink& out, const text_style& style, bool is_negative) {
  if (is_negative || style.sign == '+' || style.sign == ' ')
    out << (is_negative ? '-' : style.sign);
}

/// Zeros go between the sign or prefix and the digits.
void finish_number(text_sink& out, std::size_t start, std::size_t digits, const text_style& style,
                   bool takes_zeros) {
  if (is_upper_case(style.type)) out.make_upper_case(start);
  const auto width = static_cast<std::size_t>(std::max(style.width.value, 0));
  if (takes_zeros && style.zeros && style.align == '\0' && width > out.size() - start)
    out.insert(digits, "0", width - (out.size() - start));
  pad(out, start, style, '>');
}

template <class Real, class... Options>
void add_chars(text_sink& out, Real number, Options... options) {
  out.add_printed(
      [&](char* first, char* last) { return std::to_chars(first, last, number, options...); });
}

/// %#g keeps its trailing zeros, which to_chars cannot.
template <class Real>
void add_general_with_zeros(text_sink& out, Real number, int precision) {
  const std::size_t start = out.size();
  add_chars(out, number, std::chars_format::scientific, precision - 1);
  const std::string_view text = out.view(start);
  const std::string_view digits = text.substr(text.find_last_of("+e") + 1);
  int exponent = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
  if (exponent < -4 || exponent >= precision) return;
  out.cut_to(start);
  add_chars(out, number, std::chars_format::fixed, precision - 1 - exponent);
}

template <class Real>
void add_magnitude(text_sink& out, const text_style& style, Real number) {
  using enum std::chars_format;
  const bool has_precision = style.precision.value >= 0;
  const int precision = has_precision ? style.precision.value : 6;
  switch (is_upper_case(style.type) ? style.type + 32 : style.type) {
    case 'f': return add_chars(out, number, fixed, precision);
    case 'e': return add_chars(out, number, scientific, precision);
    case 'a':
      return has_precision ? add_chars(out, number, hex, precision) : add_chars(out, number, hex);
    case '\0':
      if (has_precision) break;
      return add_chars(
          out, number,
          number == 0 || (number >= static_cast<Real>(1e-4) && number < static_cast<Real>(1e16))
              ? fixed
              : scientific);
    default: break;
  }
  style.alternate ? add_general_with_zeros(out, number, std::max(precision, 1))
                  : add_chars(out, number, general, precision);
}

}  // namespace

void pad(text_sink& out, std::size_t start, const text_style& style, char usual_align) noexcept {
  // printf counts bytes, and braces count characters.
  const auto width = std::ranges::count_if(
      out.view(start), [&](char c) { return style.is_printf || (c & 0xC0) != 0x80; });
  if (style.width.value <= width) return;
  const auto missing = static_cast<std::size_t>(style.width.value - width);
  const char align = style.align != '\0' ? style.align : usual_align;
  const std::size_t before = align == '>' ? missing : align == '^' ? missing / 2 : 0;
  const std::string_view fill = style.fill.empty() ? " " : style.fill;
  out.insert(start, fill, before);
  out.insert(out.size(), fill, missing - before);
}

void add_digits(text_sink& out, std::uint64_t number, int base, std::size_t least) noexcept {
  std::array<char, 64> room{};
  const std::string_view digits{
      room.data(), number != 0
                       ? std::to_chars(room.data(), room.data() + room.size(), number, base).ptr
                       : room.data()};
  out.insert(out.size(), "0", least - std::min(least, digits.size())) << digits;
}

void add_integer(text_sink& out, const text_style& style, std::uint64_t bits,
                 bool is_signed) noexcept {
  const std::size_t start = out.size();
  const bool is_negative = is_signed && static_cast<std::int64_t>(bits) < 0;
  const char type = static_cast<char>(style.type | 32);
  const int base = type == 'x' ? 16 : type == 'o' ? 8 : type == 'b' ? 2 : 10;
  if (is_signed || !style.is_printf) add_sign(out, style, is_negative);
  if (style.alternate && (base == 16 || base == 2) && (bits != 0 || !style.is_printf))
    out << '0' << type;
  const std::size_t digits = out.size();
  const bool has_precision = style.precision.value >= 0;
  add_digits(out, is_negative ? 0 - bits : bits, base,
             has_precision ? static_cast<std::size_t>(style.precision.value) : 1);
  if (style.alternate && base == 8 && !out.view(digits).starts_with('0')) out.insert(digits, "0");
  finish_number(out, start, digits, style, !has_precision);
}

template <class Real>
void add_real(text_sink& out, const text_style& style, Real number) noexcept {
  const std::size_t start = out.size();
  add_sign(out, style, std::signbit(number));
  if (!std::isfinite(number)) {
    out << (std::isnan(number) ? "nan" : "inf");
    return finish_number(out, start, start, style, false);
  }
  const bool is_hexadecimal = (style.type | 32) == 'a';
  if (is_hexadecimal) out << "0x";
  const std::size_t digits = out.size();
  add_magnitude(out, style, std::abs(number));
  if (const std::string_view text = out.view(digits);
      style.alternate && text.find('.') == std::string_view::npos)
    out.insert(digits + std::min(text.find(is_hexadecimal ? 'p' : 'e'), text.size()), ".");
  finish_number(out, start, digits, style, true);
}

template void add_real(text_sink&, const text_style&, float) noexcept;
template void add_real(text_sink&, const text_style&, double) noexcept;
template void add_real(text_sink&, const text_style&, long double) noexcept;

}  // namespace evtrace::inline v1::detail
