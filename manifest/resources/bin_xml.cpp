#include "manifest/resources/bin_xml.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace evtrace::inline v1::model {
namespace {

namespace token {
constexpr std::uint8_t end_of_fragment = 0x00;
constexpr std::uint8_t open_start = 0x01;
constexpr std::uint8_t close_start = 0x02;
constexpr std::uint8_t close_empty = 0x03;
constexpr std::uint8_t end_element = 0x04;
constexpr std::uint8_t text = 0x05;
constexpr std::uint8_t attribute = 0x06;
constexpr std::uint8_t character = 0x08;
constexpr std::uint8_t entity = 0x09;
constexpr std::uint8_t insert = 0x0D;
constexpr std::uint8_t optional_insert = 0x0E;
constexpr std::uint8_t more = 0x40;  ///< Attributes follow an element, or another an attribute.
}  // namespace token

constexpr std::array<std::uint8_t, 4> fragment_header{0x0F, 1, 1, 0};
constexpr std::uint16_t no_dependency = UINT16_MAX;
constexpr std::uint8_t utf16_type = 1;

struct bin_xml_writer {
  resource_bytes& out;
  std::span<const std::uint8_t> types;
  bool literal_attributes;

  void add_token(std::uint8_t kind, bool has_more) const {
    out.add(static_cast<std::uint8_t>(has_more ? kind | token::more : kind));
  }

  void add_counted(std::u16string_view units) const {
    units = units.substr(0, UINT16_MAX);
    out.add(static_cast<std::uint16_t>(units.size()));
    out.add_units(units);
  }

  void add_name(std::string_view name) const {
    const std::u16string units = to_utf16(name);
    std::uint32_t hash = 0;
    for (const char16_t unit : units) hash = hash * 65599 + unit;
    out.add(static_cast<std::uint16_t>(hash));
    add_counted(units);
    out.add(char16_t{});
  }

  void add_literal(std::string_view text) const {
    out.add(std::array{token::text, utf16_type});
    add_counted(to_utf16(text));
  }

  void add_content(std::string_view text) const {
    for (std::size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%', at)) {
      const std::size_t end = std::min(text.find_first_not_of("0123456789", ++at), text.size());
      const std::uint64_t field = parse_number(text.substr(at, end - at)).value_or(0) - 1;
      if (field >= types.size()) continue;
      if (at > 1) add_literal(text.substr(0, at - 1));
      out.add(token::insert);
      out.add(static_cast<std::uint16_t>(field));
      out.add(types[field]);
      text.remove_prefix(end);
      at = 0;
    }
    if (!text.empty()) add_literal(text);
  }

  void add_element(pugi::xml_node element) const {
    const auto close_size = [this](std::uint32_t at) { out.set(at, out.end() - at - 4); };
    add_token(token::open_start, !element.first_attribute().empty());
    out.add(no_dependency);
    const std::uint32_t size = out.add_zeros(4);
    add_name(element.name());
    if (!element.first_attribute().empty()) {
      const std::uint32_t attributes_size = out.add_zeros(4);
      for (const pugi::xml_attribute attribute : element.attributes()) {
        add_token(token::attribute, !attribute.next_attribute().empty());
        add_name(attribute.name());
        const std::string_view value = attribute.value();
        literal_attributes || value.empty() ? add_literal(value) : add_content(value);
      }
      close_size(attributes_size);
    }
    out.add(token::close_start);
    for (const pugi::xml_node child : element.children())
      child.type() == pugi::node_element ? add_element(child) : add_content(trim(child.value()));
    out.add(token::end_element);
    close_size(size);
  }
};

class bin_xml_reader {
 public:
  explicit bin_xml_reader(byte_view bytes) : bytes_{bytes} {}

  std::string read() {
    bytes_.bytes(fragment_header.size());
    read_element(1);
    return bytes_.failed() ? "" : std::move(xml_);
  }

 private:
  [[nodiscard]] std::uint8_t peek() const {
    return static_cast<std::uint8_t>(byte_reader{bytes_}.read<std::uint8_t>() & ~token::more);
  }

  bool take(std::uint8_t kind) { return peek() == kind && !bytes_.bytes(1).empty(); }

  std::string read_counted() {
    return from_utf16le(bytes_.bytes(std::size_t{2} * bytes_.read<std::uint16_t>()));
  }

  std::string read_name() {
    bytes_.read<std::uint16_t>();
    std::string name = read_counted();
    bytes_.read<char16_t>();
    const auto is_allowed = [](char c) {
      return detail::is_word(c) || c == '-' || c == '.' || c == ':';
    };
    if (name.empty() || (!detail::is_letter(name[0]) && name[0] != '_') ||
        !std::ranges::all_of(name, is_allowed))
      bytes_.fail();
    return name;
  }

  void add_escaped(std::string_view text) {
    for (const char c : storable(text))
      xml_ += c == '<' || c == '>' || c == '&' || c == '\'' ? fmt::format("&#{};", int{c})
                                                            : std::string(1, c);
  }

  bool read_content() {
    if (take(token::text)) {
      if (bytes_.read<std::uint8_t>() != utf16_type) bytes_.fail();
      add_escaped(read_counted());
    } else if (take(token::insert) || take(token::optional_insert)) {
      xml_ += fmt::format("%{}", bytes_.read<std::uint16_t>() + 1);
      bytes_.read<std::uint8_t>();
    } else if (take(token::character)) {
      add_escaped(from_utf16le(bytes_.bytes(2)));
    } else if (take(token::entity)) {
      xml_ += "&" + read_name() + ";";
    } else {
      return false;
    }
    return true;
  }

  void read_element(int depth) {
    constexpr int deepest = 32;
    const auto opening = bytes_.read<std::uint8_t>();
    if ((opening & ~token::more) != token::open_start || depth > deepest) return bytes_.fail();
    bytes_.bytes(sizeof no_dependency + 4);
    const std::string name = read_name();
    xml_ += "<" + name;
    if ((opening & token::more) != 0) bytes_.bytes(4);
    while (take(token::attribute)) {
      xml_ += " " + read_name() + "='";
      while (read_content()) continue;
      xml_ += '\'';
    }
    xml_ += '>';
    if (!take(token::close_empty)) {
      if (!take(token::close_start)) bytes_.fail();
      while (!bytes_.failed() && !take(token::end_element)) {
        if (!read_content()) read_element(depth + 1);
      }
    }
    xml_ += "</" + name + ">";
  }

  byte_reader bytes_;
  std::string xml_;
};

}  // namespace

void add_bin_xml(resource_bytes& out, pugi::xml_node root, std::span<const std::uint8_t> types,
                 bool literal_attributes) {
  out.add(fragment_header);
  bin_xml_writer{out, types, literal_attributes}.add_element(root);
  out.add(token::end_of_fragment);
  out.align(4);
}

std::string read_bin_xml(byte_view bytes) { return bin_xml_reader{bytes}.read(); }

}  // namespace evtrace::inline v1::model
