#include "base/schema_bytes/described_fields.hpp"

#include <algorithm>
#include <utility>

#include "base/model/vocabulary.hpp"

namespace evtrace::inline v1::model {

struct described_field_reader::member {
  /// Empty for one that the reader has added, and for an alternative after the first.
  std::string_view declared_name{};
  field definition{};
  bool counted = false;
  std::vector<member> members{};
  // Until the fields have their places, a selector is known by a number of its own.
  std::size_t selector_number = 0;
  std::size_t selected_by = 0;
};

described_fields described_field_reader::read(byte_reader& bytes) {
  std::vector<member> members = read_members(bytes, 0);
  std::vector<std::size_t> positions;
  described_fields result{.fields = lay_out(members, positions)};
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i].declared_name.empty()) continue;
    result.member_names.push_back(members[i].declared_name);
    result.member_positions.push_back(positions[i]);
  }
  return result;
}

described_field_reader::member described_field_reader::read_member(byte_reader& bytes,
                                                                   std::string_view name,
                                                                   int depth) {
  field next{.name = std::string{name}, .in = bytes.read<in_type>(), .out = bytes.read<out_type>()};
  next.has_sign = next.out == out_type::signed_integer;
  next.notes.hidden = next.out == out_type::hidden;
  if (next.has_sign || next.notes.hidden) next.out = out_type::standard;
  const auto shape = bytes.read<detail::field_shape>();
  const auto count = bytes.read<std::uint16_t>();
  if (shape == detail::field_shape::fixed_array) next.count = {extent::source::fixed, count};
  if (const auto length = bytes.read<std::uint16_t>())
    next.length = {extent::source::fixed, length};
  if (byte_reader{bytes.rest()}.read<detail::map_kind>() == detail::map_kind::unit) {
    bytes.read<detail::map_kind>();
    next.notes.unit = bytes.counted_text().substr(0, field_notes::longest_unit);
    bytes.read<std::uint16_t>();
  } else {
    next.map = read_map(bytes);
  }
  std::vector<member> members;
  if (next.in == in_type::structure)
    members = read_members(bytes, depth + 1, next.out == out_type::choice);
  const std::string_view declared = next.notes.hidden ? std::string_view{} : name;
  return {declared, std::move(next), shape == detail::field_shape::counted_array,
          std::move(members)};
}

std::vector<described_field_reader::member> described_field_reader::read_members(byte_reader& bytes,
                                                                                 int depth,
                                                                                 bool of_choice) {
  constexpr int deepest = 64;
  if (depth > deepest) bytes.fail();
  std::vector<member> members;
  for (std::string_view name = bytes.counted_text(); !name.empty(); name = bytes.counted_text()) {
    member next = read_member(bytes, name, depth);
    const bool is_choice = next.definition.out == out_type::choice;
    if (is_choice && (next.members.size() < 2 || next.members.size() > UINT8_MAX ||
                      !can_select(next.members[0].definition) || next.members[0].counted)) {
      bytes.fail();
    } else if (of_choice) {
      members.push_back(std::move(next));  // Its name is not known yet.
    } else {
      const std::string label = next.definition.name;
      add_member(std::move(next), label, members);
    }
  }
  return members;
}

void described_field_reader::add_member(member added, const std::string& label,
                                        std::vector<member>& into) {
  field& definition = added.definition;
  if (definition.name != label) definition.notes.label = label;
  if (definition.out != out_type::choice) {
    into.push_back(std::move(added));
    return;
  }
  if (added.counted || definition.count) {
    member element{.definition = {.name = "value", .out = out_type::choice},
                   .members = std::exchange(added.members, {})};
    add_member(std::move(element), "value", added.members);
    definition.out = out_type::standard;
    definition.notes.unwraps = true;
    into.push_back(std::move(added));
    return;
  }
  const bool is_optional = added.members.size() == 2;
  const std::size_t selector = ++selectors_;
  into.push_back(
      {.definition = {.name = definition.name + (is_optional ? "Present" : "Case"),
                      .in = in_type::uint8,
                      .notes = {.alternative = definition.notes.alternative, .hidden = true}},
       .selector_number = selector,
       .selected_by = added.selected_by});
  for (std::size_t number = 1; number < added.members.size(); ++number) {
    member& next = added.members[number];
    next.declared_name = number == 1 ? added.declared_name : std::string_view{};
    next.definition.name = definition.name + (is_optional ? "" : "_" + std::to_string(number));
    next.definition.notes.alternative = static_cast<std::uint8_t>(number);
    next.selected_by = selector;
    add_member(std::move(next), label, into);
  }
}

std::optional<std::size_t> described_field_reader::read_map(byte_reader& bytes) {
  const byte_view start = bytes.rest();
  const auto kind = bytes.read<detail::map_kind>();
  if (kind == detail::map_kind::none) return std::nullopt;
  value_map map{.name = std::string{bytes.counted_text()}, .bits = kind == detail::map_kind::bits};
  for (auto left = bytes.read<std::uint16_t>(); left > 0 && !bytes.failed(); --left) {
    const auto value = bytes.read<std::uint32_t>();
    const std::string name{bytes.counted_text()};
    if (!map.bits || std::has_single_bit(value)) map.entries.push_back({name, value, name});
  }
  if (map.entries.empty()) return std::nullopt;
  const auto [known, is_new] =
      map_of_bytes_.emplace(as_text(start.first(start.size() - bytes.rest().size())), maps_.size());
  if (is_new) {
    // Of two names for one value, the first is shown.
    std::ranges::stable_sort(map.entries, {}, &named_value::value);
    map.entries.erase(std::ranges::unique(map.entries, {}, &named_value::value).begin(),
                      map.entries.end());
    map.name = map_names_.take(map.name);
    maps_.push_back(std::move(map));
  }
  return known->second;
}

void described_field_reader::flatten(std::vector<member>& members, const std::string& prefix,
                                     std::vector<member>& into) {
  for (member& next : members) {
    next.definition.name.insert(0, prefix);
    if (std::string& label = next.definition.notes.label; !label.empty()) label.insert(0, prefix);
    if (next.definition.in == in_type::structure) {
      for (member& inner : next.members) {
        if (inner.selected_by != 0) continue;
        inner.selected_by = next.selected_by;
        inner.definition.notes.alternative = next.definition.notes.alternative;
      }
      flatten(next.members, next.definition.name + "_", into);
    } else {
      into.push_back(std::move(next));
    }
  }
}

std::vector<field> described_field_reader::lay_out(std::vector<member>& members,
                                                   std::vector<std::size_t>& positions) {
  unique_names names;
  for (member& next : members) next.definition.name = names.take(next.definition.name);
  std::vector<field> fields;
  std::map<std::size_t, std::size_t> selector_positions;
  const auto add_holder = [&](const field& held, const char* suffix, in_type type) {
    const field_notes& notes = held.notes;
    fields.push_back({.name = names.take(held.name + suffix),
                      .in = type,
                      .notes = {.alternative = notes.alternative,
                                .selector = notes.selector,
                                .hidden = notes.alternative != 0}});
    return extent{extent::source::sibling, fields.size() - 1, fields.back().name};
  };
  for (member& next : members) {
    field& definition = next.definition;
    if (next.selected_by != 0) definition.notes.selector = selector_positions[next.selected_by];
    if (next.counted) definition.count = add_holder(definition, "Count", in_type::uint16);
    if (definition.in == in_type::binary && !definition.length)
      definition.length = add_holder(definition, "Size", in_type::uint32);
    if (next.selector_number != 0) selector_positions[next.selector_number] = fields.size();
    if (definition.in == in_type::structure) {
      std::vector<member> flat;
      std::vector<std::size_t> unused;
      flatten(next.members, "", flat);
      definition.members = lay_out(flat, unused);
    }
    positions.push_back(fields.size());
    fields.push_back(std::move(definition));
  }
  return fields;
}

}  // namespace evtrace::inline v1::model
