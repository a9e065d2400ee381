#include "manifest/schema_bytes/described_fields.hpp"

#include <algorithm>
#include <evtrace/detail/declaring/schema_format.hpp>

namespace evtrace::inline v1::model {

struct described_field_reader::member {
  std::string_view declared_name;
  field definition;
  bool counted;
  std::vector<member> members;
};

described_fields described_field_reader::read(byte_reader& bytes) {
  std::vector<member> members = read_members(bytes, 0);
  described_fields result;
  for (const member& next : members) result.member_names.push_back(next.declared_name);
  result.fields = lay_out(members, result.member_positions);
  return result;
}

std::vector<described_field_reader::member> described_field_reader::read_members(byte_reader& bytes,
                                                                                 int depth) {
  constexpr int deepest = 64;
  if (depth > deepest) bytes.fail();
  std::vector<member> members;
  for (std::string_view name = bytes.counted_text(); !name.empty(); name = bytes.counted_text()) {
    field next{
        .name = std::string{name}, .in = bytes.read<in_type>(), .out = bytes.read<out_type>()};
    next.has_sign = next.out == out_type::signed_integer;
    if (next.has_sign) next.out = out_type::standard;
    const auto shape = bytes.read<detail::field_shape>();
    const auto count = bytes.read<std::uint16_t>();
    if (shape == detail::field_shape::fixed_array) next.count = {extent::source::fixed, count};
    if (const auto length = bytes.read<std::uint16_t>())
      next.length = {extent::source::fixed, length};
    next.map = read_map(bytes);
    const bool is_struct = next.in == in_type::structure;
    members.push_back({name, std::move(next), shape == detail::field_shape::counted_array,
                       is_struct ? read_members(bytes, depth + 1) : std::vector<member>{}});
  }
  return members;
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
    if (next.definition.in == in_type::structure) {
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
  const auto add_holder = [&](const std::string& name, in_type type) {
    fields.push_back({.name = names.take(name), .in = type});
    return extent{extent::source::sibling, fields.size() - 1, fields.back().name};
  };
  for (member& next : members) {
    field& definition = next.definition;
    if (next.counted) definition.count = add_holder(definition.name + "Count", in_type::uint16);
    if (definition.in == in_type::binary && !definition.length) {
      definition.length = add_holder(definition.name + "Size", in_type::uint32);
    }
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
