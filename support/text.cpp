#include "text.hpp"

#include <boost/nowide/utf/convert.hpp>
#include <charconv>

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

bool is_utf8(std::string_view text) {
  for (const char* next = text.begin(); next != text.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete) return false;
  }
  return true;
}

void append_utf16le(std::string& to, byte_view units) {
  for (byte_reader reader{units.first(units.size() / 2 * 2)}; !reader.at_end();) {
    const std::array pair{reader.read<char16_t>(), byte_reader{reader.rest()}.read<char16_t>()};
    const char16_t* next = pair.data();
    const utf::code_point code = utf::utf_traits<char16_t>::decode(next, pair.data() + 2);
    if (code != utf::illegal && code > 0xFFFF) reader.read<char16_t>();
    append_code_point(to, code == utf::illegal ? replacement_character : code);
  }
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
  std::string result;
  while (!text.empty()) append_code_point(result, visible(take_code_point(text)));
  return result;
}

std::string to_string(const guid& id) {
  const auto chars = id.to_chars();
  return {chars.begin(), chars.end()};
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  if (hexadecimal) text.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, failure] =
      std::from_chars(text.begin(), text.end(), number, hexadecimal ? 16 : 10);
  if (failure != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
    if (end > at) pieces.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  return pieces;
}

std::vector<numbered_line> numbered_lines(std::string_view text) {
  std::vector<numbered_line> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back({lines.size() + 1, text.substr(0, end)});
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

std::string to_identifier(std::string_view text) {
  std::string name = text.empty() || detail::is_digit(text[0]) ? "_" : "";
  for (const char c : text) name += detail::is_word(c) ? c : '_';
  return name;
}

}  // namespace evtrace::inline v1
