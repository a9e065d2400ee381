#pragma once

#include <array>
#include <evtrace/detail/ascii.hpp>
#include <string_view>

// Cuts the text of a macro's arguments into one name for each.
namespace evtrace::inline v1::detail {

/// The last character of the literal that starts at `at`, or `at` if none does.
constexpr std::size_t end_of_literal(std::string_view text, std::size_t at) {
  const char quote = text[at];
  if (quote != '"' && quote != '\'') return at;
  std::size_t word = at;
  while (word != 0 && (is_word(text[word - 1]) || text[word - 1] == '\'')) --word;
  if (quote == '\'' && is_digit(text[word])) return at;  // 1'000
  for (++at; at + 1 < text.size() && text[at] != quote; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at;
}

/// The '>' that belongs to the '<' at `at`, or `at` if none does.
constexpr std::size_t end_of_template_arguments(std::string_view text, std::size_t at) {
  int depth = 0;
  for (std::size_t i = at; i < text.size(); ++i) {
    depth +=
        static_cast<int>(text[i] == '<') - static_cast<int>(text[i] == '>' && text[i - 1] != '-');
    if (depth == 0) return i;
  }
  return at;
}

template <std::size_t Count>
struct field_names {
  std::array<std::string_view, Count + 1> names{};  ///< The last takes those beyond the count.
  std::size_t found = 0;
};

template <std::size_t Count>
constexpr field_names<Count> split_at_commas(std::string_view text, bool templates) {
  field_names<Count> result;
  int depth = 0;
  for (std::size_t at = 0, start = 0; at <= text.size() && !text.empty(); ++at) {
    if (at == text.size() || (text[at] == ',' && depth == 0)) {
      while (text[start] == ' ') ++start;
      std::string_view name = text.substr(start, at - start);
      while (name.ends_with(' ')) name.remove_suffix(1);
      result.names[result.found < Count ? result.found : Count] = name.substr(0, 255);
      ++result.found;
      start = at + 1;
      continue;
    }
    const char c = text[at];
    depth += static_cast<int>(c == '(' || c == '[' || c == '{') -
             static_cast<int>(c == ')' || c == ']' || c == '}');
    at = templates && c == '<' && depth == 0 ? end_of_template_arguments(text, at)
                                             : end_of_literal(text, at);
  }
  return result;
}

/// A '<' may compare, or open a template's arguments. The count tells which.
template <std::size_t Count>
constexpr field_names<Count> names_of_fields(std::string_view text) {
  const field_names<Count> plain = split_at_commas<Count>(text, false);
  return plain.found == Count ? plain : split_at_commas<Count>(text, true);
}

}  // namespace evtrace::inline v1::detail
