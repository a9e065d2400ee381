#include "decoder/text/printf_conversion.hpp"

#include <cstdio>

namespace evtrace::inline v1::decode {
namespace {

int take_size(std::string_view& text) {
  if (text.starts_with('*')) {
    text.remove_prefix(1);
    return printf_conversion::from_argument;
  }
  int size = 0;
  for (; !text.empty() && detail::is_digit(text[0]); text.remove_prefix(1))
    size = std::min(size * 10 + (text[0] - '0'), printf_conversion::widest);
  return size;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
template <class Value>
void append_printed(text_buffer& out, const printf_conversion& conversion,
                    const std::string& ending, Value value) {
  const std::string format = "%" + conversion.flags + "*.*" + ending;
  // Room for the widest precision after the largest double.
  std::array<char, printf_conversion::widest + 400> text;
  const int size = std::snprintf(text.data(), text.size(), format.c_str(), conversion.width,
                                 std::min(conversion.precision, printf_conversion::widest), value);
  out << std::string_view{text.data(),
                          std::min(static_cast<std::size_t>(std::max(size, 0)), text.size() - 1)};
}
#pragma GCC diagnostic pop

}  // namespace

printf_conversion::printf_conversion(std::string_view text) {
  for (; !text.empty() && std::string_view{"-+ #0'"}.find(text[0]) != std::string_view::npos;
       text.remove_prefix(1))
    flags += text[0];
  width = take_size(text);
  if (text.starts_with('.')) precision = take_size(text = text.substr(1));
  if (text.starts_with('h')) narrowed_to = text.starts_with("hh") ? 1 : 2;
  if (!text.empty()) type = text.back();
}

void printf_conversion::set_width(std::int64_t given) {
  if (given < 0) flags += '-';
  width = static_cast<int>(std::abs(std::clamp<std::int64_t>(given, -widest, widest)));
}

void printf_conversion::set_precision(std::int64_t given) {
  precision = static_cast<int>(std::clamp<std::int64_t>(given, -1, UINT16_MAX));
}

void printf_conversion::append_integer(text_buffer& out, std::uint64_t bits,
                                       std::size_t size) const {
  if (type == 'c' || type == 'C') {
    printf_conversion whole = *this;
    whole.precision = -1;
    std::string character(1, static_cast<char>(bits));
    if (type == 'C' && bits < 0x110000)
      append_code_point(character = "", static_cast<char32_t>(bits));
    whole.append_text(out, character);
    return;
  }
  const std::size_t unused_bits = 64 - 8 * std::min(size, narrowed_to);
  if ((type == 'd' || type == 'u') && flags.empty() && width == 0 && precision < 0) [[likely]] {
    type == 'd' ? out << (static_cast<std::int64_t>(bits << unused_bits) >> unused_bits)
                : out << (bits << unused_bits >> unused_bits);
  } else if (std::string_view{"uxXobB"}.find(type) != std::string_view::npos) {
    append_printed(out, *this, std::string{"ll"} + type,
                   static_cast<unsigned long long>(bits << unused_bits >> unused_bits));
  } else {
    append_printed(out, *this, "lld", static_cast<long long>(bits << unused_bits) >> unused_bits);
  }
}

char printf_conversion::real_type() const {
  return std::string_view{"aAeEfFgG"}.find(type) != std::string_view::npos ? type : 'g';
}

void printf_conversion::append_real(text_buffer& out, double number) const {
  append_printed(out, *this, std::string(1, real_type()), number);
}

void printf_conversion::append_pointer(text_buffer& out, std::uint64_t address) const {
  append_printed(out, *this, "p", reinterpret_cast<const void*>(address));
}

void printf_conversion::append_text(text_buffer& out, std::string_view text) const {
  if (precision >= 0) text = text.substr(0, static_cast<std::size_t>(precision));
  const std::string spaces(std::max(static_cast<std::size_t>(width), text.size()) - text.size(),
                           ' ');
  const std::string_view padding = spaces;
  const bool left = has_flag('-');
  out << (left ? text : padding) << (left ? padding : text);
}

}  // namespace evtrace::inline v1::decode
