#include "decoder/schemas/statement_message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "manifest/tmf/tmf_text.hpp"

namespace evtrace::inline v1::decode {

namespace {

constexpr std::size_t max_pieces = 256;

/// What %!NAME! stands for: a text, or one of the prefix's numbered inserts.
statement_piece named_insert(const model::statement& source, std::string_view name) {
  constexpr std::array<std::string_view, 9> prefix{"MOD", "TYP", "TID", "NOW", "",
                                                   "",    "SEQ", "PID", "CPU"};
  const std::array<std::pair<std::string_view, std::string>, 9> texts{
      {{"FUNC", source.function},
       {"LEVEL", source.level_name},
       {"FLAGS", source.flags_name},
       {"FILE", source.file},
       {"LINE", std::to_string(source.line)},
       {"COMPNAME", source.component},
       {"SUBCOMP", source.subcomponent},
       {"SPACE", " "},
       {"STDPREFIX", ""}}};
  for (const auto& [key, text] : texts) {
    if (key == name) return {text};
  }
  const auto* const found = std::ranges::find(prefix, name);
  if (found == prefix.end() || name.empty()) return {fmt::format("%!{}!", name)};
  return {"", static_cast<std::size_t>(found - prefix.begin()) + 1};
}

/// Takes "!...!" off the front, and gives what is between.
std::optional<std::string_view> take_marked(std::string_view& text) {
  const std::size_t end =
      text.starts_with('!') ? text.substr(0, 32).find('!', 1) : std::string_view::npos;
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view inside = text.substr(1, end - 1);
  text.remove_prefix(end + 1);
  return inside;
}

/// Takes what follows a '%'.
statement_piece take_insert(const model::statement& source, std::string_view& text) {
  const std::size_t digits =
      std::min({text.substr(0, 3).find_first_not_of("0123456789"), text.size(), std::size_t{3}});
  if (digits != 0) {
    // %0 is the prefix, which the event's own time, process and thread stand in for.
    const std::size_t length = text[0] == '0' ? 1 : digits;
    const std::size_t number = parse_number(text.substr(0, length)).value_or(0);
    text.remove_prefix(length);
    return {"", number, std::string{number != 0 ? take_marked(text).value_or("s") : ""}};
  }
  if (const auto name = take_marked(text)) return named_insert(source, *name);
  const std::size_t which =
      text.empty() ? std::string_view::npos : model::tmf_escapes.find(text[0]);
  if (which == std::string_view::npos || (which != 0 && !source.by_evtrace)) return {"%"};
  text.remove_prefix(1);
  return {std::string(1, model::tmf_escaped[which])};
}

}  // namespace

std::vector<statement_piece> parse_statement_message(const model::statement& source,
                                                     std::string_view text) {
  std::vector<statement_piece> pieces;
  std::string literal;
  for (std::size_t inserts = 0; text.find('%') != std::string_view::npos &&
                                inserts < 16 * max_pieces && pieces.size() < max_pieces;
       ++inserts) {
    literal += text.substr(0, text.find('%'));
    text.remove_prefix(text.find('%') + 1);
    statement_piece next = take_insert(source, text);
    literal += next.text;
    if (next.insert != statement_piece::no_insert)
      pieces.push_back({std::exchange(literal, {}), next.insert, std::move(next.conversion)});
  }
  pieces.push_back({literal.append(text)});
  return pieces;
}

}  // namespace evtrace::inline v1::decode
