#include "manifest/xml/template_reader.hpp"

#include <algorithm>
#include <set>

namespace evtrace::inline v1::model {
namespace {

/// The fields read so far, in a template or a struct.
struct field_scope {
  const field_scope* outer = nullptr;
  std::vector<field> fields{};
  index_of_name names{};
};

extent read_extent(const xml_element& element, const char* attribute, const field_scope& scope,
                   field& target) {
  const std::string text = element.text(attribute);
  if (text.empty()) return {};
  if (const auto number = parse_number(text); number && *number <= UINT16_MAX) {
    return {extent::source::fixed, *number};
  }
  for (const field_scope* in = &scope; in != nullptr; in = in->outer) {
    const auto named = in->names.find(text);
    if (named == in->names.end()) continue;
    const field& holder = in->fields[named->second];
    if (!is_integer(holder.in) || holder.count) break;
    return {in == &scope ? extent::source::sibling : extent::source::outer, named->second, text};
  }
  element.found->error(
      element.at(),
      "{}=\"{}\" of '{}' is neither a number up to 65535 nor an earlier integer field", attribute,
      text, target.name);
  target.in = in_type::unknown;
  return {};
}

void read_types(const xml_element& element, const index_of_name& maps, field& target) {
  const std::string in = element.required("inType");
  target.in = find_in_type(in).value_or(in_type::unknown);
  if (target.in == in_type::unknown && !in.empty()) {
    element.found->error(element.at(), "'{}' has the unknown inType '{}'", target.name, in);
  }
  if (const std::string out = element.text("outType"); !out.empty()) {
    const auto known = find_out_type(out);
    target.out = known.value_or(out_type::standard);
    if (!known)
      element.found->error(element.at(), "'{}' has the unknown outType '{}'", target.name, out);
  }
  target.has_sign = element.node.attribute(own_attribute::sign).as_bool() && is_integer(target.in);
  if (const std::string map = element.text("map"); maps.contains(map)) {
    target.map = maps.at(map);
  } else if (!map.empty()) {
    element.found->error(element.at(), "'{}' uses the map '{}', which is not declared", target.name,
                         map);
  }
}

void read_notes(const xml_element& element, const field_scope& scope, field& target) {
  field_notes& notes = target.notes;
  notes.unit = element.text(own_attribute::unit).substr(0, field_notes::longest_unit);
  notes.label = element.text(own_attribute::label);
  notes.hidden = element.node.attribute(own_attribute::hidden).as_bool();
  notes.unwraps = element.node.attribute(own_attribute::unwraps).as_bool();
  const std::string selector = element.text(own_attribute::selector);
  if (selector.empty()) return;
  const auto named = scope.names.find(selector);
  if (named == scope.names.end() || !can_select(scope.fields[named->second])) {
    element.found->error(element.at(), "{}=\"{}\" of '{}' is no earlier win:UInt8 field",
                         own_attribute::selector, selector, target.name);
    return;
  }
  notes.selector = named->second;
  notes.alternative =
      static_cast<std::uint8_t>(element.number(own_attribute::alternative, UINT8_MAX).value_or(0));
}

std::vector<field> read_fields(const xml_element& parent, const index_of_name& maps,
                               const field_scope* outer) {
  field_scope scope{.outer = outer};
  for (const xml_element& element : parent.children()) {
    if (element.is("UserData") || element.is("binary")) continue;
    field next{.name = element.required("name"), .at = element.at()};
    if (element.is("data")) {
      read_types(element, maps, next);
      next.length = read_extent(element, "length", scope, next);
    } else if (element.is("struct") && outer == nullptr) {
      next.in = in_type::structure;
      next.members = read_fields(element, maps, &scope);
    } else {
      element.found->error(element.at(), "<{}> cannot hold <{}>", parent.node.name(),
                           element.node.name());
    }
    next.count = read_extent(element, "count", scope, next);
    read_notes(element, scope, next);
    if (!scope.names.insert_or_assign(next.name, scope.fields.size()).second) {
      element.found->warning(element.at(), "the field name '{}' is used twice", next.name);
    }
    scope.fields.push_back(std::move(next));
  }
  return std::move(scope.fields);
}

bool is_xml_name(std::string_view name) {
  return !name.empty() && (detail::is_letter(name[0]) || name[0] == '_') &&
         std::ranges::all_of(name,
                             [](char c) { return detail::is_word(c) || c == '-' || c == '.'; });
}

void append_xml_text(std::string& to, std::string_view text) {
  for (const char c : storable(text)) {
    const bool special = std::string_view{"<>&'\t\n\r"}.find(c) != std::string_view::npos;
    to += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
}

/// Writes the fragment so that it is well formed wherever it is put: prefixes that were declared
/// outside it are dropped. False if it is too deep, or has a name that cannot be written.
bool append_user_data(std::string& to, pugi::xml_node element, int depth) {
  constexpr int deepest = 32;
  const std::string name{local_name(element.name())};
  if (depth > deepest || !is_xml_name(name)) return false;
  to += "<" + name;
  std::set<std::string_view> written;
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (!is_xml_name(attribute.name()) || !written.insert(attribute.name()).second) continue;
    to += fmt::format(" {}='", attribute.name());
    append_xml_text(to, attribute.value());
    to += '\'';
  }
  to += '>';
  for (const pugi::xml_node child : element.children()) {
    if (child.type() != pugi::node_element) {
      append_xml_text(to, trim(child.value()));
    } else if (!append_user_data(to, child, depth + 1)) {
      return false;
    }
  }
  to += "</" + name + ">";
  return true;
}

}  // namespace

event_template read_template(const xml_element& element, const index_of_name& maps) {
  event_template result{.id = element.required("tid"),
                        .fields = read_fields(element, maps, nullptr),
                        .stops_span = element.node.attribute(own_attribute::stops_span).as_bool(),
                        .at = element.at()};
  const std::vector<xml_element> fragment = element.items("UserData");
  if (!fragment.empty() && !append_user_data(result.user_data, fragment[0].node, 1)) {
    element.found->warning(fragment[0].at(),
                           "UserData is ignored: it needs ASCII names and at most 32 levels");
    result.user_data.clear();
  }
  return result;
}

}  // namespace evtrace::inline v1::model
