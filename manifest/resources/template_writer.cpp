#include "manifest/resources/template_writer.hpp"

#include "manifest/resources/bin_xml.hpp"
#include "manifest/resources/sha256.hpp"

namespace evtrace::inline v1::model {
namespace {

using wevt::property_entry;

/// To mc.exe, a count or length of 0 is none.
bool is_given(const extent& size) { return size.in_field() || size.index != 0; }

std::uint8_t bin_xml_type(const field& item) {
  constexpr std::uint8_t array = 0x80;
  const in_type type = item.in == in_type::structure ? in_type::binary : item.in;
  return static_cast<std::uint8_t>(static_cast<std::uint8_t>(type) |
                                   (is_given(item.count) ? array : 0));
}

/// mc.exe hashes what MSXML prints, which is a line break and tabs wherever there was white space.
void indent_as_msxml(pugi::xml_node element, std::size_t depth) {
  for (pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_element) {
      indent_as_msxml(child, depth + 1);
    } else if (trim(child.value()).empty()) {
      child.set_value(("\r\n" + std::string(depth + (child.next_sibling() ? 1 : 0), '\t')).c_str());
    }
  }
}

/// Not a stream, which would need a pugixml that was built with this standard library.
struct text_writer final : pugi::xml_writer {
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }

  std::string text;
};

guid template_id(pugi::xml_node root, std::span<const std::uint8_t> types) {
  indent_as_msxml(root, 1);
  text_writer xml;
  root.print(xml, "", pugi::format_raw);
  resource_bytes hashed{std::string{"MS-WEVT"} + '\0'};
  hashed.add_units(to_utf16(xml.text));
  for (const std::uint32_t type : types) hashed.add(type);
  const std::array digest = sha256(std::move(hashed.bytes));
  auto id = byte_reader{std::as_bytes(std::span{digest})}.read<guid>();
  id.data3 = static_cast<std::uint16_t>((id.data3 & 0x0FFF) | 0x5000);
  return id;
}

pugi::xml_node event_data_of(const event_template& layout, const xml_element& element,
                             pugi::xml_document& document) {
  pugi::xml_node root = document.append_child("EventData");
  if (const std::string name = element.text("name"); !name.empty())
    root.append_attribute("Name") = name.c_str();
  std::size_t number = 0;
  for (const field& item : layout.fields) {
    pugi::xml_node data = root.append_child(item.in == in_type::structure ? "ComplexData" : "Data");
    data.append_attribute("Name") = item.name.c_str();
    data.text() = fmt::format("%{}", ++number).c_str();
  }
  return root;
}

/// `first_sibling` is the index of the first property of its struct, or 0.
property_entry property_of(const field& item, std::size_t first_sibling) {
  const auto number = [&](const extent& size) {
    return static_cast<std::uint16_t>(size.index +
                                      (size.from == extent::source::sibling ? first_sibling : 0));
  };
  property_entry entry{.count = number(item.count), .length = number(item.length)};
  if (is_given(item.count))
    entry.flags |=
        item.count.in_field() ? property_entry::count_in_field : property_entry::fixed_count;
  if (item.length.in_field()) {
    entry.flags |= property_entry::length_in_field;
  } else if (is_given(item.length) && takes_length(item) && item.in != in_type::sid) {
    entry.flags |= property_entry::fixed_length;
  }
  return entry;
}

}  // namespace

wevt::offset add_template(resource_bytes& out, const event_template& layout,
                          const manifest_source& source, std::span<const wevt::offset> maps) {
  std::vector<std::uint8_t> types;
  std::vector<std::pair<const field*, std::size_t>> properties;
  for (const field& item : layout.fields) {
    types.push_back(bin_xml_type(item));
    properties.emplace_back(&item, 0);
  }
  for (const field& item : layout.fields) {
    const std::size_t first = properties.size();
    for (const field& member : item.members) properties.emplace_back(&member, first);
  }
  const xml_element element = source.at(layout.at);
  if (properties.size() > UINT16_MAX)
    element.found->error(layout.at, "a template can hold no more than 65535 fields");
  pugi::xml_document document;
  const bool has_user_data = !layout.user_data.empty();
  const pugi::xml_node root =
      has_user_data ? element.items("UserData")[0].node : event_data_of(layout, element, document);

  wevt::template_header header{.top_level = static_cast<std::uint32_t>(types.size()),
                               .all = static_cast<std::uint32_t>(properties.size()),
                               .id = template_id(root, types)};
  if (has_user_data) header.form = wevt::template_header::of_user_data;
  const wevt::offset start = out.add(header);
  add_bin_xml(out, root, types, !has_user_data);
  header.properties = out.add_zeros(properties.size() * sizeof(property_entry));
  std::size_t next_member = layout.fields.size();
  for (std::size_t i = 0; i < properties.size(); ++i) {
    const field& item = *properties[i].first;
    property_entry entry = property_of(item, properties[i].second);
    if (item.in == in_type::structure) {
      entry.flags |= property_entry::is_struct;
      entry.types = static_cast<std::uint16_t>(next_member);
      entry.members = static_cast<std::uint16_t>(item.members.size());
      next_member += item.members.size();
    } else {
      entry.types = static_cast<std::uint16_t>(
          out_type_number(source.at(item.at).text("outType"), item.in) << 8 |
          static_cast<int>(item.in));
      if (item.map) entry.map = maps[*item.map];
    }
    entry.name = out.add_name(item.name);
    out.set(header.properties + i * sizeof entry, entry);
  }
  header.size = out.end() - start;
  out.set(start, header);
  return start;
}

}  // namespace evtrace::inline v1::model
