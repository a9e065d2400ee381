#include "base/unicode.hpp"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/convert.hpp>

namespace evtrace::inline v1 {

namespace utf = boost::nowide::utf;

char32_t take_code_point(std::string_view& text) {
  const char* next = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.data() + text.size());
  const bool valid = code != utf::illegal && code != utf::incomplete;
  // One byte at a time after an error, or a broken sequence would swallow the character after it.
  text.remove_prefix(valid ? static_cast<std::size_t>(next - text.data()) : 1);
  return valid ? code : replacement_character;
}

void append_code_point(std::string& to, char32_t code) {
  utf::utf_traits<char>::encode(code, std::back_inserter(to));
}

std::string as_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) append_code_point(valid, take_code_point(text));
  return valid;
}

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  byte_reader rest{std::as_bytes(std::span{text})};
  while (rest.rest().size() >= sizeof bits) bits |= rest.read<std::uint64_t>();
  for (const std::byte last : rest.rest()) bits |= std::to_integer<std::uint64_t>(last);
  return (bits & 0x8080808080808080) == 0;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  for (const char* next = text.begin(); next != text.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete) return false;
  }
  return true;
}

void append_utf16le(std::string& to, byte_view units) {
  for (byte_reader reader{units.first(units.size() / 2 * 2)}; !reader.at_end();) {
    const auto unit = reader.read<char16_t>();
    if (unit < 0x80) [[likely]] {
      to += static_cast<char>(unit);
      continue;
    }
    const std::array pair{unit, byte_reader{reader.rest()}.read<char16_t>()};
    const char16_t* next = pair.data();
    const utf::code_point code = utf::utf_traits<char16_t>::decode(next, pair.data() + 2);
    if (code != utf::illegal && code > 0xFFFF) reader.read<char16_t>();
    append_code_point(to, code == utf::illegal ? replacement_character : code);
  }
}

std::string from_unknown_code_page(std::string_view text) {
  if (is_utf8(text)) return std::string{text};
  std::string converted;
  for (const char c : text) append_code_point(converted, static_cast<unsigned char>(c));
  return converted;
}

std::string from_utf16le(byte_view units) {
  std::string text;
  append_utf16le(text, units);
  return text;
}

std::u16string to_utf16(std::string_view text) {
  return utf::convert_string<char16_t>(text.data(), text.data() + text.size());
}

char32_t visible(char32_t code) {
  if (code < 0x20) return 0x2400 + code;
  if (code == 0x7F) return 0x2421;
  const bool c1_control = code >= 0x80 && code < 0xA0;
  return c1_control || code == 0xFFFE || code == 0xFFFF ? replacement_character : code;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string{text};
  std::string result;
  while (!text.empty()) {
    const char32_t code = visible(take_code_point(text));
    append_code_point(result, is_control(code) ? replacement_character : code);
  }
  return result;
}

std::string storable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const char32_t code = take_code_point(text);
    append_code_point(result, code == '\n' || code == '\r' || code == '\t' ? code : visible(code));
  }
  return result;
}

}  // namespace evtrace::inline v1
