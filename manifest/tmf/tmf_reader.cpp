#include "manifest/tmf/tmf_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/model/levels.hpp"
#include "base/text.hpp"
#include "manifest/model/resolve.hpp"
#include "manifest/schema_bytes/braced_statement.hpp"
#include "manifest/tmf/item_types.hpp"
#include "manifest/tmf/tmf_text.hpp"

namespace evtrace::inline v1::model {
namespace {

constexpr std::size_t most_arguments = 200;
constexpr std::size_t longest_attribute = 1024;
constexpr std::size_t longest_enumerator = 256;
constexpr std::size_t most_map_bytes = 128 << 20;  // Each statement has its own maps.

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
  if (const auto number = parse_number(name)) return static_cast<std::uint8_t>(*number);
  if (name.find("LEVEL") == std::string::npos) return 0;
  for (std::size_t value = 1; value < standard_levels.size(); ++value) {
    if (name.find(standard_levels[value].wpp_stem) != std::string::npos)
      return static_cast<std::uint8_t>(value);
  }
  return name.ends_with("FATAL") ? 1 : 0;
}

class tmf_parser {
 public:
  explicit tmf_parser(const std::string& origin) : origin_{origin} {}

  void read(const numbered_line& next) {
    std::string_view line = trim(next.text);
    number_ = next.number;
    if (line.starts_with("//")) return read_comment(line);
    if (line.empty() || line == "{") return;
    const std::string_view whole = line;
    const std::string_view first = take_word(line);
    if (line.empty() && first == "}") {
      state_ = state::between;
    } else if (equal_ignoring_case(first, "#typev") || equal_ignoring_case(first, "#type")) {
      read_entry(line);
    } else if (equal_ignoring_case(first, "#enumv")) {
      enumerators_ = &(enums_[std::string{trim(line)}] = {});
      state_ = state::enumerators;
    } else if (first.starts_with('#')) {
      state_ = state::skipping;
    } else if (state_ == state::enumerators) {
      read_enumerator(whole);
    } else if (const auto id = guid::parse(first)) {
      read_source(*id, line);
    } else if (state_ == state::arguments) {
      read_argument(whole);
    } else if (state_ == state::between) {
      complain("expected a message GUID or #typev");
    }
  }

  /// An enum may be defined after the statements that use it.
  void finish() {
    std::size_t copied = 0;
    for (auto& [name, entries] : enums_) std::ranges::stable_sort(entries, {}, &named_value::value);
    for (provider& owner : content.statements) {
      for (field& argument : owner.templates[0].fields) {
        const bool is_flags = argument.display == argument_display::flags;
        if (!is_flags && argument.display != argument_display::enumerator) continue;
        const auto found = enums_.find(argument.names.empty() ? "" : argument.names[0]);
        if (found == enums_.end() || copied > most_map_bytes) {
          argument.display = argument_display::number;
          continue;
        }
        copied += memory_of(found->second);
        argument.map = owner.maps.size();
        owner.maps.push_back({found->first, is_flags, found->second});
      }
    }
  }

  tmf_content content;

 private:
  enum class state : std::uint8_t { between, arguments, enumerators, skipping };

  /// Name,value
  void read_enumerator(std::string_view line) {
    const std::size_t comma = std::min(line.rfind(','), line.size() - 1);
    const auto value = parse_number(trim(line.substr(comma + 1)));
    if (!value) return complain("expected 'Name,0xVALUE'");
    enumerators_->push_back({std::string{trim(line.substr(0, comma)).substr(0, longest_enumerator)},
                             *value & UINT32_MAX});
  }

  void complain(std::string_view what) {
    content.complaints.push_back(fmt::format("{}:{}: {}", origin_, number_, what));
    state_ = state::skipping;
  }

  void read_comment(std::string_view line) {
    if (content.statements.empty() || state_ != state::between) return;
    provider& owner = content.statements.back();
    statement& source = *owner.events[0].statement;
    if (line.starts_with(tmf_format_comment)) {
      line.remove_prefix(tmf_format_comment.size());
      if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"'))
        return complain("expected the format in quotes");
      braces_ = from_tmf_literal(line.substr(1, line.size() - 2));
    } else if (line.starts_with(tmf_fields_comment) && braces_) {
      line.remove_prefix(tmf_fields_comment.size());
      source.braces = *std::exchange(braces_, std::nullopt);
      source.described.clear();
      for (; line.size() >= 2 &&
             std::min(detail::hex_value(line[0]), detail::hex_value(line[1])) >= 0;
           line.remove_prefix(2))
        source.described +=
            static_cast<char>(detail::hex_value(line[0]) * 16 + detail::hex_value(line[1]));
      if (line.empty() && restore_arguments(owner)) return;
      source.described.clear();
      complain("the description of the arguments is damaged, so they are shown in WPP's way");
    }
  }

  void read_source(const guid& id, std::string_view rest) {
    const std::size_t slashes = std::min(rest.find(" //"), rest.size());
    const std::string_view comment = rest.substr(slashes);
    source_ =
        provider{.name = std::string{trim(rest.substr(0, slashes)).substr(0, longest_attribute)},
                 .id = guid::parse(attribute(comment, "PROVIDER")).value_or(guid{}),
                 .templates = {event_template{}},
                 .events = {event{
                     .layout = 0,
                     .statement = statement{.message_id = id,
                                            .by_evtrace = !attribute(comment, "EVTRACE").empty(),
                                            .component = attribute(comment, "MJ"),
                                            .subcomponent = attribute(comment, "MN"),
                                            .file = attribute(comment, "SRC")}}}};
    state_ = state::between;
  }

  void read_entry(std::string_view rest) {
    const std::string_view place = take_word(rest);
    const auto number = parse_number(take_word(rest));
    rest = trim(rest);
    const std::size_t marked_end = rest.rfind("\" //");
    const std::size_t end = marked_end != std::string_view::npos ? marked_end : rest.rfind('"');
    if (!source_ || !number || *number > UINT16_MAX || !rest.starts_with('"') || end == 0) {
      complain(source_ ? "expected #typev NAME NUMBER \"FORMAT\""
                       : "#typev comes before any message GUID");
      return;
    }
    braces_.reset();
    provider& owner = content.statements.emplace_back(*source_);
    event& entry = owner.events[0];
    statement& source = *entry.statement;
    const std::string_view comment = rest.substr(end + 1);
    source.file_line = place.substr(0, longest_attribute);
    const std::string line =
        source.by_evtrace ? attribute(comment, "LINE")
                          : std::string{place.substr(place.find_last_not_of("0123456789") + 1)};
    source.line = static_cast<std::uint32_t>(parse_number(line).value_or(0));
    source.function = attribute(comment, "FUNC");
    source.level_name = attribute(comment, "LEVEL");
    source.flags_name = attribute(comment, "FLAGS");
    if (const std::string edge = attribute(comment, "SCOPE"); !edge.empty())
      source.scope = edge == "enter" ? scope_edge::enter : scope_edge::leave;

    const std::uint64_t keywords = parse_number(attribute(comment, "KEYWORDS")).value_or(0);
    entry.descriptor = {.id = static_cast<std::uint16_t>(*number),
                        .level = level_from(source.level_name),
                        .keywords = keywords};
    entry.name = statement_name(source);
    entry.message = rest.substr(1, end - 1);
    // Windows' files name the flags, and do not say which bits they are.
    for (const std::string_view flag : split(source.flags_name, "|")) {
      owner.keywords.push_back({std::string{flag}, keywords != 0 ? keywords : UINT64_MAX});
      entry.shown.keywords.emplace_back(flag);
    }
    state_ = state::arguments;
  }

  /// expression, ItemType -- number
  void read_argument(std::string_view line) {
    provider& owner = content.statements.back();
    const std::size_t dashes = std::min(line.rfind("--"), line.size());
    // A list's own names may start with "Item" too, but then a parenthesis has opened the list.
    const std::size_t comma =
        std::min(line.substr(0, dashes).rfind(", Item"), line.find(", ItemList"));
    if (comma == std::string_view::npos || owner.templates[0].fields.size() == most_arguments) {
      add_argument(owner, "", {}, {});
      complain("expected at most 200 lines of 'expression, ItemType -- number'");
      return;
    }
    const std::string_view item = trim(line.substr(comma + 1, dashes - comma - 1));
    const std::size_t list = std::min(item.find('('), item.size());
    const std::optional<item_type> type = find_item_type(trim(item.substr(0, list)).substr(4));
    std::vector<std::string> names;
    for (const std::string_view name : split(item.substr(list), "(),"))
      names.emplace_back(trim(name));
    // Decoding stops at a field without a type.
    add_argument(owner, std::string{line.substr(0, comma)}, type.value_or(item_type{}),
                 std::move(names));
    if (!type) {
      complain(fmt::format(
          "the item type '{}' is unknown, so the arguments from there on stay as bytes", item));
    }
  }

  const std::string& origin_;
  std::size_t number_ = 0;
  state state_ = state::between;
  std::optional<provider> source_;
  std::optional<std::string> braces_;
  std::map<std::string, std::vector<named_value>> enums_;
  std::vector<named_value>* enumerators_ = nullptr;  ///< Of the enum that is being read.
};

}  // namespace

tmf_content parse_tmf(std::string_view text, const std::string& origin) {
  tmf_parser parser{origin};
  for (const numbered_line& line : numbered_lines(text)) parser.read(line);
  parser.finish();
  return std::move(parser.content);
}

}  // namespace evtrace::inline v1::model
