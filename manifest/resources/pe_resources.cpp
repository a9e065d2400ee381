#include "manifest/resources/pe_resources.hpp"

#include "manifest/xml/languages.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {
namespace {

struct coff_header {
  std::array<char, 4> signature;
  std::uint16_t machine;
  std::uint16_t sections;
  std::array<std::uint32_t, 3> unused;
  std::uint16_t optional_size;
  std::uint16_t characteristics;
};

struct section_header {
  std::array<char, 8> name;
  std::uint32_t size_in_memory;
  std::uint32_t address;
  std::uint32_t size_in_file;
  std::uint32_t offset;
  std::array<std::uint32_t, 4> unused;
};

struct address_range {
  std::uint32_t address;
  std::uint32_t size;
};

struct directory_entry {
  static constexpr std::uint32_t mark = 1U << 31;  ///< Of a name's offset, and of a directory's.

  std::uint32_t name_or_id;
  std::uint32_t offset;
};

static_assert(sizeof(coff_header) == 24 && sizeof(section_header) == 40);

class pe_file {
 public:
  explicit pe_file(byte_view bytes) : bytes_{bytes} {
    constexpr std::size_t header_pointer = 0x3C;
    constexpr std::uint16_t of_64_bits = 0x20B;
    byte_reader headers = from(bytes, from(bytes, header_pointer).read<std::uint32_t>());
    const auto coff = headers.read<coff_header>();
    if (coff.signature != std::array{'P', 'E', '\0', '\0'}) fail("it has no PE header");
    const byte_view optional = headers.bytes(coff.optional_size);
    sections_ = headers.bytes(coff.sections * sizeof(section_header));
    if (headers.failed()) fail("it is cut off within its headers");
    byte_reader tables =
        from(optional, byte_reader{optional}.read<std::uint16_t>() == of_64_bits ? 108 : 92);
    const bool has_resources = tables.read<std::uint32_t>() > 2;
    const address_range resources = tables.read<std::array<address_range, 3>>()[2];
    if (has_resources && resources.address != 0) tree_ = at_address(resources.address);
  }

  /// The first resource of the type that `is_wanted` picks.
  template <class IsWanted>
  [[nodiscard]] byte_view find(IsWanted is_wanted) const {
    for (const directory_entry& type : tree_.empty() ? entries{} : entries_at(0)) {
      if (!is_wanted(type.name_or_id, name_of(type))) continue;
      const entries names = entries_at(type.offset);
      const entries languages = names.empty() ? entries{} : entries_at(names[0].offset);
      if (languages.empty()) return {};
      const auto english = std::ranges::find(languages, us_english, &directory_entry::name_or_id);
      byte_reader leaf = from(tree_, (english != languages.end() ? *english : languages[0]).offset);
      const auto data = leaf.read<address_range>();
      const byte_view rest = at_address(data.address);
      if (leaf.failed() || data.size > rest.size()) fail("a resource is cut off");
      return rest.first(data.size);
    }
    return {};
  }

 private:
  using entries = std::vector<directory_entry>;

  static byte_reader from(byte_view bytes, std::size_t offset) {
    byte_reader reader{bytes};
    reader.bytes(offset);
    return reader;
  }

  /// Up to the end of its section.
  [[nodiscard]] byte_view at_address(std::uint32_t address) const {
    for (byte_reader table{sections_}; !table.at_end();) {
      const auto section = table.read<section_header>();
      const std::size_t inside = address - section.address;
      if (address < section.address || inside >= section.size_in_file) continue;
      const byte_view rest = from(bytes_, section.offset + inside).rest();
      if (rest.empty()) fail("it is cut off before its resources");
      return rest.first(std::min(rest.size(), section.size_in_file - inside));
    }
    fail("its resources are at address {:#x}, which is in none of its sections", address);
  }

  [[nodiscard]] entries entries_at(std::uint32_t offset) const {
    byte_reader directory = from(tree_, std::size_t{offset & ~directory_entry::mark} + 12);
    const auto [named, numbered] = directory.read<std::array<std::uint16_t, 2>>();
    entries all(std::size_t{named} + numbered);
    for (directory_entry& next : all) next = directory.read<directory_entry>();
    if (directory.failed()) fail("its directory of resources is damaged");
    return all;
  }

  [[nodiscard]] std::string name_of(const directory_entry& entry) const {
    constexpr std::size_t longest = 32;
    if ((entry.name_or_id & directory_entry::mark) == 0) return {};
    byte_reader name = from(tree_, entry.name_or_id & ~directory_entry::mark);
    return from_utf16le(name.bytes(2 * std::min<std::size_t>(name.read<std::uint16_t>(), longest)));
  }

  byte_view bytes_;
  byte_view sections_;
  byte_view tree_;
};

}  // namespace

event_resources find_event_resources(byte_view binary) {
  constexpr std::uint32_t message_table_type = 11;
  const pe_file file{binary};
  return {file.find([](std::uint32_t, const std::string& name) {
            return equal_ignoring_case(name, "WEVT_TEMPLATE");
          }),
          file.find([](std::uint32_t id, const std::string&) { return id == message_table_type; })};
}

}  // namespace evtrace::inline v1::model
