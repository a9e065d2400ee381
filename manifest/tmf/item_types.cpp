#include "manifest/tmf/item_types.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {

namespace {

/// evtrace's own items for enums list "name=value".
value_map map_from(const std::vector<std::string>& entries, bool bits) {
  value_map map{.bits = bits};
  for (const std::string& entry : entries) {
    const std::size_t equals = entry.rfind('=');
    map.entries.push_back(
        {entry.substr(0, equals), parse_number(entry.substr(equals + 1)).value_or(0)});
  }
  std::ranges::stable_sort(map.entries, {}, &named_value::value);
  return map;
}

}  // namespace

std::optional<item_type> find_item_type(std::string_view name) {
  for (const item_type& candidate : item_types) {
    for (const std::string_view spelling : split(candidate.names, " ")) {
      if (equal_ignoring_case(spelling, name)) return candidate;
    }
  }
  return std::nullopt;
}

item_type item_type_of(const field& argument, const provider& owner) {
  using enum detail::map_kind;
  const detail::map_kind map = !argument.map                    ? none
                               : owner.maps[*argument.map].bits ? bits
                                                                : values;
  const out_type out = argument.out == out_type::utf8 ? out_type::standard : argument.out;
  for (const item_type& type : item_types) {
    if (type.in == argument.in && type.display == argument.display && type.out == out &&
        type.length == argument.length.index && type.map == map)
      return type;
  }
  fail("the argument '{}' has a type that a .tmf file cannot state", argument.name);
}

void add_argument(provider& owner, std::string name, const item_type& type,
                  std::vector<std::string> names) {
  const bool is_utf8_text =
      owner.events[0].statement->by_evtrace && type.in == in_type::counted_ansi_string;
  field& added =
      owner.templates[0].fields.emplace_back(field{.name = std::move(name),
                                                   .in = type.in,
                                                   .out = is_utf8_text ? out_type::utf8 : type.out,
                                                   .display = type.display,
                                                   .names = std::move(names)});
  if (type.length != 0) added.length = {extent::source::fixed, type.length};
  if (type.map == detail::map_kind::none) return;
  added.map = owner.maps.size();
  owner.maps.push_back(map_from(added.names, type.map == detail::map_kind::bits));
}

}  // namespace evtrace::inline v1::model
