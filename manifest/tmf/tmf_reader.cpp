#include "manifest/tmf/tmf_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "manifest/tmf/item_types.hpp"
#include "support/text.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t most_pieces = 256;
constexpr std::size_t most_arguments = 200;
constexpr std::size_t longest_attribute = 1024;

std::string_view take_word(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

/// The value of KEY= in a comment. It may hold spaces, and ends where the next KEY= begins.
std::string attribute(std::string_view comment, std::string_view key) {
  std::string value;
  bool inside = false;
  while (!trim(comment).empty() && value.size() < longest_attribute) {
    const std::string_view word = take_word(comment);
    const std::string_view before = word.substr(0, word.find('='));
    const bool is_key = before.size() != word.size() && !before.empty() &&
                        std::ranges::all_of(before, [](char c) { return c >= 'A' && c <= 'Z'; });
    if (inside && is_key) break;
    if (inside) value.append(" ").append(word);
    if (is_key && before == key) {
      inside = true;
      value = word.substr(key.size() + 1);
    }
  }
  return value.substr(0, longest_attribute);
}

std::uint8_t level_from(const std::string& name) {
  constexpr std::array names{"CRITICAL", "ERROR", "WARN", "INFO", "VERBOSE"};
  if (const auto number = parse_number(name)) return static_cast<std::uint8_t>(*number);
  if (name.find("LEVEL") == std::string::npos) return 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name.find(names[i]) != std::string::npos) return static_cast<std::uint8_t>(i + 1);
  }
  return name.ends_with("FATAL") ? 1 : 0;
}

/// What %!NAME! stands for: a text, or one of the prefix's numbered inserts.
wpp_format::piece named_insert(const wpp_format& format, std::string_view name) {
  constexpr std::array<std::string_view, 9> prefix{"MOD", "TYP", "TID", "NOW", "",
                                                   "",    "SEQ", "PID", "CPU"};
  const std::array<std::pair<std::string_view, std::string>, 9> texts{
      {{"FUNC", format.function},
       {"LEVEL", format.level_name},
       {"FLAGS", format.flags_name},
       {"FILE", format.file},
       {"LINE", std::to_string(format.line)},
       {"COMPNAME", format.component},
       {"SUBCOMP", format.subcomponent},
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
wpp_format::piece take_insert(const wpp_format& format, std::string_view& text) {
  const std::size_t digits =
      std::min({text.substr(0, 3).find_first_not_of("0123456789"), text.size(), std::size_t{3}});
  if (digits != 0) {
    // %0 is the prefix, which the event's own time, process and thread stand in for.
    const std::size_t length = text[0] == '0' ? 1 : digits;
    const std::size_t number = parse_number(text.substr(0, length)).value_or(0);
    text.remove_prefix(length);
    return {"", number, std::string{number != 0 ? take_marked(text).value_or("s") : ""}};
  }
  if (const auto name = take_marked(text)) return named_insert(format, *name);
  const std::size_t which =
      text.empty() ? std::string_view::npos : std::string_view{"%nrt"}.find(text[0]);
  if (which == std::string_view::npos || (which != 0 && !format.by_evtrace)) return {"%"};
  text.remove_prefix(1);
  return {std::string(1, std::string_view{"%\n\r\t"}[which])};
}

void parse_message(wpp_format& format, std::string_view text) {
  std::string literal;
  for (std::size_t inserts = 0; text.find('%') != std::string_view::npos &&
                                inserts < 16 * most_pieces && format.pieces.size() < most_pieces;
       ++inserts) {
    literal += text.substr(0, text.find('%'));
    text.remove_prefix(text.find('%') + 1);
    wpp_format::piece next = take_insert(format, text);
    literal += next.text;
    if (next.insert != wpp_format::no_insert)
      format.pieces.push_back(
          {std::exchange(literal, {}), next.insert, std::move(next.conversion)});
  }
  format.pieces.push_back({literal.append(text)});
}

class tmf_parser {
 public:
  explicit tmf_parser(const std::string& origin) : origin_{origin} {}

  void read(const numbered_line& next) {
    std::string_view line = trim(next.text);
    number_ = next.number;
    if (line.empty() || line.starts_with("//") || line == "{") return;
    const std::string_view whole = line;
    const std::string_view first = take_word(line);
    if (line.empty() && first == "}") {
      state_ = state::between;
    } else if (equal_ignoring_case(first, "#typev") || equal_ignoring_case(first, "#type")) {
      read_entry(line);
    } else if (first.starts_with('#')) {
      state_ = state::skipping;  // #enumv and the like
    } else if (const auto id = guid::parse(first)) {
      read_source(*id, line);
    } else if (state_ == state::arguments) {
      read_argument(whole);
    } else if (state_ == state::between) {
      complain("expected a message GUID or #typev");
    }
  }

  tmf_content content;

 private:
  enum class state : std::uint8_t { between, arguments, skipping };

  void complain(std::string_view what) {
    content.complaints.push_back(fmt::format("{}:{}: {}", origin_, number_, what));
    state_ = state::skipping;
  }

  void read_source(const guid& id, std::string_view rest) {
    const std::size_t slashes = std::min(rest.find(" //"), rest.size());
    const std::string_view comment = rest.substr(slashes);
    source_ = wpp_format{
        .known = true,
        .by_evtrace = !attribute(comment, "EVTRACE").empty(),
        .message_id = id,
        .provider = guid::parse(attribute(comment, "PROVIDER")).value_or(guid{}),
        .module = std::string{trim(rest.substr(0, slashes)).substr(0, longest_attribute)},
        .component = attribute(comment, "MJ"),
        .subcomponent = attribute(comment, "MN"),
        .file = attribute(comment, "SRC")};
    state_ = state::between;
  }

  void read_entry(std::string_view rest) {
    const std::string_view place = take_word(rest);
    const auto number = parse_number(take_word(rest));
    rest = trim(rest);
    const std::size_t marked_end = rest.rfind("\" //");
    const std::size_t end = marked_end != std::string_view::npos ? marked_end : rest.rfind('"');
    if (!source_.known || !number || *number > UINT16_MAX || !rest.starts_with('"') || end == 0) {
      complain(source_.known ? "expected #typev NAME NUMBER \"FORMAT\""
                             : "#typev comes before any message GUID");
      return;
    }
    wpp_format& format = content.formats.emplace_back(source_);
    const std::string_view comment = rest.substr(end + 1);
    format.number = static_cast<std::uint16_t>(*number);
    format.file_line = place.substr(0, longest_attribute);
    const std::string line =
        format.by_evtrace ? attribute(comment, "LINE")
                          : std::string{place.substr(place.find_last_not_of("0123456789") + 1)};
    format.line = static_cast<std::uint32_t>(parse_number(line).value_or(0));
    format.function = attribute(comment, "FUNC");
    format.level_name = attribute(comment, "LEVEL");
    format.flags_name = attribute(comment, "FLAGS");
    format.level = level_from(format.level_name);
    format.keywords = parse_number(attribute(comment, "KEYWORDS")).value_or(0);
    // Windows' files name the flags, and do not say which bits they are.
    for (const std::string_view flag : split(format.flags_name, "|"))
      format.flags.push_back(
          {std::string{flag}, format.keywords != 0 ? format.keywords : UINT64_MAX});
    if (const std::string edge = attribute(comment, "SCOPE"); !edge.empty())
      format.scope = edge == "enter" ? scope_edge::enter : scope_edge::leave;

    parse_message(format, rest.substr(1, end - 1));
    state_ = state::arguments;
  }

  /// expression, ItemType -- number
  void read_argument(std::string_view line) {
    wpp_format& format = content.formats.back();
    const std::size_t dashes = std::min(line.rfind("--"), line.size());
    // A list's own names may start with "Item" too, but then a parenthesis has opened the list.
    const std::size_t comma =
        std::min(line.substr(0, dashes).rfind(", Item"), line.find(", ItemList"));
    if (comma == std::string_view::npos || format.fields.size() == most_arguments) {
      format.fields.emplace_back();
      format.arguments.emplace_back();
      complain("expected at most 200 lines of 'expression, ItemType -- number'");
      return;
    }
    const std::string_view item = trim(line.substr(comma + 1, dashes - comma - 1));
    if (!add_wpp_argument(format, std::string{line.substr(0, comma)}, item)) {
      complain(fmt::format(
          "the item type '{}' is unknown, so the arguments from there on stay as bytes", item));
    }
  }

  const std::string& origin_;
  std::size_t number_ = 0;
  state state_ = state::between;
  wpp_format source_;
};

}  // namespace

tmf_content parse_tmf(std::string_view text, const std::string& origin) {
  tmf_parser parser{origin};
  for (const numbered_line& line : numbered_lines(text)) parser.read(line);
  return std::move(parser.content);
}

}  // namespace evtrace::inline v1::decode
