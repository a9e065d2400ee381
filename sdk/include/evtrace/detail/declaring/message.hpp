#pragma once

#include <evtrace/detail/ascii.hpp>
#include <string_view>

namespace evtrace::inline v1::detail {

enum class message_fault { none, unmatched_brace, missing_field };

/// The field that `{placeholder}` means, by position or by name; fields.size() or more if none.
template <class Names>
constexpr std::size_t find_placeholder(std::string_view placeholder, const Names& fields) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] == placeholder) return i;
  }
  if (placeholder.empty() || placeholder.size() > 4) return fields.size();
  std::size_t position = 0;
  for (const char c : placeholder) {
    if (!is_digit(c)) return fields.size();
    position = position * 10 + static_cast<std::size_t>(c - '0');
  }
  return position;
}

/// Walks an event's message, calling `literal(char)` and `insert(field index)`.
template <class Names, class Literal, class Insert>
constexpr message_fault scan_message(std::string_view message, const Names& fields, Literal literal,
                                     Insert insert) {
  for (std::size_t at = 0; at < message.size(); ++at) {
    const char c = message[at];
    if (c != '{' && c != '}') {
      literal(c);
    } else if (at + 1 < message.size() && message[at + 1] == c) {
      literal(message[++at]);
    } else {
      std::size_t end = at;
      while (end < message.size() && message[end] != '}') ++end;
      if (c == '}' || end == message.size()) return message_fault::unmatched_brace;
      const std::size_t field = find_placeholder(message.substr(at + 1, end - at - 1), fields);
      if (field >= fields.size()) return message_fault::missing_field;
      insert(field);
      at = end;
    }
  }
  return message_fault::none;
}

}  // namespace evtrace::inline v1::detail
