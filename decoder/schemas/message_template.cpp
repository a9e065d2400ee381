#include "decoder/schemas/message_template.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace evtrace::inline v1::decode {
namespace {

/// The length of a format such as !s! or !08x! at the front, or 0.
std::size_t format_length(std::string_view text) {
  const std::size_t end =
      text.starts_with('!') ? text.substr(0, 16).find('!', 1) : std::string_view::npos;
  if (end == std::string_view::npos || !detail::is_letter(text[end - 1])) return 0;
  return text.substr(0, end).find_first_of(" %") == std::string_view::npos ? end + 1 : 0;
}

char unescape(char c) {
  if (c == 'n') return '\n';
  if (c == 'r') return '\r';
  if (c == 'b') return ' ';
  return c == 't' ? '\t' : c;
}

}  // namespace

message_template::message_template(std::string_view text, std::size_t field_count, bool escapes) {
  std::string literal;
  std::size_t kept = 0;  // %b is there to keep spaces at the end.
  while (!text.empty()) {
    if (text[0] != '%' || text.size() == 1 || (!escapes && !detail::is_digit(text[1]))) {
      literal += text[0];
      text.remove_prefix(1);
    } else if (!detail::is_digit(text[1])) {
      literal += unescape(text[1]);
      if (text[1] == 'b') kept = literal.size();
      text.remove_prefix(2);
    } else if (escapes && text[1] == '0') {
      break;
    } else {
      const std::size_t digits = text.size() > 2 && detail::is_digit(text[2]) ? 2 : 1;
      const std::size_t field = parse_number(text.substr(1, digits)).value_or(0) - 1;
      const std::size_t length =
          1 + digits + (escapes ? format_length(text.substr(1 + digits)) : 0);
      if (field < field_count && pieces.size() < max_inserts) {
        pieces.push_back({std::exchange(literal, {}), field});
        kept = 0;
      } else {
        literal += text.substr(0, length);
      }
      text.remove_prefix(length);
    }
  }
  literal.erase(std::max(kept, literal.find_last_not_of(" \r\n") + 1));
  if (!literal.empty()) pieces.push_back({std::move(literal)});
}

bool message_template::mentions(std::size_t field) const {
  return std::ranges::find(pieces, field, &piece::field) != pieces.end();
}

}  // namespace evtrace::inline v1::decode
