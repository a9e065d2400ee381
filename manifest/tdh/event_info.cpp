#include "manifest/tdh/event_info.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/model/vocabulary.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {
namespace {

/// Its texts are offsets from its start, and 0 for none.
struct trace_event_info {
  enum decoding_source : std::uint32_t { manifest, mof };

  guid provider;
  guid event_class;
  event_descriptor descriptor;
  decoding_source source;
  std::uint32_t provider_name, level_name, channel_name, keyword_names, task_name, opcode_name;
  std::uint32_t event_message, provider_message, binary_xml, binary_xml_size;
  std::uint32_t event_name, attributes;
  std::uint32_t property_count, top_level_count, flags;
};
static_assert(sizeof(trace_event_info) == 112);

struct property_info {
  enum flag : std::uint32_t {
    is_struct = 1,
    length_in_field = 2,
    count_in_field = 4,
    fixed_length = 0x10,
    fixed_count = 0x20,
    custom_schema = 0x80
  };

  std::uint32_t flags;
  std::uint32_t name;
  std::uint16_t in_type_or_first_member;
  std::uint16_t out_type_or_members;
  std::uint32_t map_name;
  std::uint16_t count;
  std::uint16_t length;
  std::uint32_t tags;
};
static_assert(sizeof(property_info) == 24);

struct map_header {
  enum flag : std::uint32_t {
    values = 1,
    bits = 2,
    mof_values = 8,
    mof_bit_numbers = 0x10,
    mof_bits = 0x20,
    mof_by_position = 0x40
  };

  std::uint32_t name;
  std::uint32_t flags;
  std::uint32_t entry_count;
  std::uint32_t has_text_values;
};

/// Many offsets may name one long text, so all texts together have a limit.
class text_pool {
 public:
  explicit text_pool(byte_view bytes) : bytes_{bytes}, room_{8 * bytes.size()} {}

  /// The texts of a list follow each other, so this moves the offset on.
  std::string take(std::uint32_t& offset) {
    if (offset == 0 || offset == bytes_.size()) return {};
    if (offset > bytes_.size()) fail("a text lies outside it");
    const byte_view units = byte_reader{bytes_.subspan(offset)}.terminated(2);
    if (units.size() > room_) fail("its texts overlap");
    room_ -= units.size();
    offset = static_cast<std::uint32_t>(std::min(offset + units.size() + 2, bytes_.size()));
    // Those from a message table end in a space.
    return std::string{trim(from_utf16le(units))};
  }

  std::string at(std::uint32_t offset) { return take(offset); }

 private:
  byte_view bytes_;
  std::size_t room_;
};

/// Those from 300 on are the types of classic events.
void set_types(field& target, std::uint16_t in, std::uint16_t out) {
  static const std::map<std::uint16_t, std::pair<in_type, out_type>> classic{
      {300, {in_type::counted_unicode_string, out_type::standard}},
      {301, {in_type::counted_ansi_string, out_type::standard}},
      {304, {in_type::unicode_string, out_type::standard}},
      {305, {in_type::ansi_string, out_type::standard}},
      {306, {in_type::uint16, out_type::string}},
      {307, {in_type::uint8, out_type::string}},
      {308, {in_type::pointer, out_type::unsigned_integer}},
      {310, {in_type::token_sid, out_type::standard}}};
  if (const auto known = classic.find(in); known != classic.end()) {
    std::tie(target.in, target.out) = known->second;
  } else if (in <= UINT8_MAX && !in_type_name(static_cast<in_type>(in)).empty()) {
    target.in = static_cast<in_type>(in);
    target.out = out_type_numbered(out, target.in);
  }
}

class event_info_reader {
 public:
  event_info_reader(byte_view info, const map_lookup& find_map) : texts_{info}, maps_{find_map} {
    byte_reader reader{info};
    head_ = reader.read<trace_event_info>();
    while (properties_.size() < head_.property_count && !reader.failed())
      properties_.push_back(reader.read<property_info>());
    if (reader.failed()) fail("it is cut short");
    properties_left_ = properties_.size();
  }

  provider read() {
    owner_.name = texts_.at(head_.provider_name);
    owner_.id = head_.provider;
    owner_.message = texts_.at(head_.provider_message);
    owner_.templates.push_back({.fields = read_fields(0, head_.top_level_count, nullptr)});
    event& entry = owner_.events.emplace_back(event{.descriptor = head_.descriptor, .layout = 0});
    entry.message = texts_.at(head_.event_message);
    entry.shown = {.level = shown(head_.level_name, predefined_levels()),
                   .task = shown(head_.task_name, predefined_tasks()),
                   .opcode = shown(head_.opcode_name, predefined_opcodes()),
                   .channel = texts_.at(head_.channel_name)};
    entry.channel_name = entry.shown.channel;
    read_keywords(entry);
    const bool is_classic = head_.source == trace_event_info::mof;
    if (is_classic) entry.event_class = head_.event_class;
    entry.name = entry.shown.task;
    if (!entry.name.empty() && !entry.shown.opcode.empty() &&
        (is_classic || entry.descriptor.opcode != 0))
      entry.name += "/" + entry.shown.opcode;
    return std::move(owner_);
  }

 private:
  std::string shown(std::uint32_t offset, std::span<const predefined> standard) {
    std::string text = texts_.at(offset);
    const predefined* const known =
        text.starts_with("win:") ? find_predefined(standard, text) : nullptr;
    return known != nullptr ? std::string{known->text} : text;
  }

  /// They name the event's bits from the lowest on. A channel's bit, above them, has no name.
  void read_keywords(event& entry) {
    std::uint32_t offset = head_.keyword_names;
    for (std::uint64_t bits = entry.descriptor.keywords; bits != 0; bits &= bits - 1) {
      std::string name = texts_.take(offset);
      if (name.empty()) break;
      entry.shown.keywords.push_back(name);
      owner_.keywords.push_back({std::move(name), bits & -bits});
    }
  }

  /// `outer` has the fields before the struct that these are the members of.
  std::vector<field> read_fields(std::size_t first, std::size_t count,
                                 const std::vector<field>* outer) {
    if (first + count > properties_.size() || count > properties_left_)
      fail("it has fewer properties than it refers to");
    properties_left_ -= count;
    std::vector<field> fields;
    const auto holder = [&](std::size_t index) -> extent {
      const bool is_sibling = index >= first && index - first < fields.size();
      if (!is_sibling && (outer == nullptr || index >= outer->size()))
        fail("a length or count is in no earlier property");
      const field& found = is_sibling ? fields[index - first] : (*outer)[index];
      if (!is_integer(found.in) || found.count) fail("'{}' cannot hold a size", found.name);
      return {is_sibling ? extent::source::sibling : extent::source::outer,
              is_sibling ? index - first : index, found.name};
    };
    for (const property_info& property : std::span{properties_}.subspan(first, count)) {
      const auto has = [&](std::uint32_t flag) { return (property.flags & flag) != 0; };
      field next = read_type(property, fields, outer != nullptr);
      if (has(property_info::count_in_field)) {
        next.count = holder(property.count);
      } else if (has(property_info::fixed_count) || property.count > 1) {
        next.count = {extent::source::fixed, property.count};
      }
      if (has(property_info::length_in_field)) {
        next.length = holder(property.length);
      } else if (property.length != 0 || has(property_info::fixed_length)) {
        next.length = {extent::source::fixed, property.length};
      }
      if (!takes_length(next)) next.length = {};
      fields.push_back(std::move(next));
    }
    return fields;
  }

  field read_type(const property_info& property, const std::vector<field>& earlier,
                  bool is_member) {
    field next{texts_.at(property.name)};
    if ((property.flags & property_info::is_struct) != 0) {
      if (is_member) fail("the struct '{}' is inside another", next.name);
      next.in = in_type::structure;
      next.members =
          read_fields(property.in_type_or_first_member, property.out_type_or_members, &earlier);
      return next;
    }
    set_types(next, property.in_type_or_first_member, property.out_type_or_members);
    if ((property.flags & property_info::custom_schema) == 0 && property.map_name != 0)
      next.map = map_named(texts_.at(property.map_name));
    return next;
  }

  std::optional<std::size_t> map_named(const std::string& name) {
    const auto known = std::ranges::find(owner_.maps, name, &value_map::name);
    const auto index = static_cast<std::size_t>(known - owner_.maps.begin());
    if (known != owner_.maps.end()) return index;
    const value_map* const found = maps_(head_.provider, name);
    if (found == nullptr || found->entries.empty()) return std::nullopt;
    owner_.maps.push_back(*found);
    return index;
  }

  text_pool texts_;
  const map_lookup& maps_;
  trace_event_info head_{};
  std::vector<property_info> properties_;
  std::size_t properties_left_ = 0;
  provider owner_;
};

}  // namespace

std::optional<described_event> event_described_by(byte_view info) {
  byte_reader reader{info};
  const auto provider = reader.read<guid>();
  const auto event_class = reader.read<guid>();
  const auto descriptor = reader.read<event_descriptor>();
  const auto source = reader.read<trace_event_info::decoding_source>();
  if (reader.failed() || source > trace_event_info::mof) return std::nullopt;
  if (source == trace_event_info::mof)
    return described_event{event_class, descriptor.opcode, descriptor.version, true};
  return described_event{provider, descriptor.id, descriptor.version};
}

provider read_event_info(byte_view info, const map_lookup& find_map) {
  return event_info_reader{info, find_map}.read();
}

value_map read_map_info(byte_view info) {
  byte_reader reader{info};
  text_pool texts{info};
  const auto head = reader.read<map_header>();
  const auto has = [&](std::uint32_t flags) { return (head.flags & flags) != 0; };
  value_map map{texts.at(head.name),
                has(map_header::bits | map_header::mof_bit_numbers | map_header::mof_bits)};
  const bool has_numbers =
      has(map_header::values | map_header::bits) ||
      (has(map_header::mof_values | map_header::mof_bit_numbers) && head.has_text_values == 0);
  for (std::uint32_t i = 0; has_numbers && i < head.entry_count && !reader.failed(); ++i) {
    std::string name = texts.at(reader.read<std::uint32_t>());
    std::uint64_t value = reader.read<std::uint32_t>();
    if (has(map_header::mof_by_position)) value = i;
    if (has(map_header::mof_bit_numbers)) value = std::uint64_t{1} << value % 64;
    map.entries.push_back({std::move(name), value});
  }
  if (reader.failed()) fail("it is cut short");
  std::ranges::stable_sort(map.entries, {}, &named_value::value);
  return map;
}

}  // namespace evtrace::inline v1::model
