#include "sdk/windows/traits.hpp"

#include "sdk/common/provider_identity.hpp"
#include "sdk/windows/descriptions.hpp"

namespace evtrace::inline v1::detail {
namespace {

/// The SDK has no XML parser, and a GUID needs none.
std::optional<guid> guid_after(std::string_view text, std::string_view attribute) {
  constexpr std::size_t with_braces = 38;
  for (std::size_t at = text.find(attribute); at != std::string_view::npos;
       at = text.find(attribute, at + 1)) {
    const std::size_t value = text.find_first_not_of("=\"' \t\r\n", at + attribute.size());
    if (value == std::string_view::npos) break;
    if (const auto id = guid::parse(text.substr(value, with_braces))) return id;
  }
  return std::nullopt;
}

std::string_view element_of_provider(std::string_view manifest, const guid& id) {
  constexpr std::string_view opening = "<provider";
  for (std::size_t at = manifest.find(opening); at != std::string_view::npos;) {
    const std::size_t next = manifest.find(opening, at + 1);
    const std::string_view element = manifest.substr(at, next - at);
    if (guid_after(element, "guid") == id) return element;
    at = next;
  }
  return {};
}

enum class trait_type : char { group = 1, decode_guid = 2 };

std::string trait(trait_type type, const guid& id) {
  const auto bytes = std::bit_cast<std::array<char, sizeof id>>(id);
  return with_size(static_cast<char>(type) + std::string{bytes.data(), bytes.size()});
}

}  // namespace

provider_traits::provider_traits(const schema_header& schema, std::string_view manifest) {
  const provider_identity identity{bytes_of(schema)};
  const std::string_view element = element_of_provider(manifest, identity.id);
  control_id = guid_after(element, "controlGuid").value_or(identity.id);
  std::string content = std::string{identity.name} + '\0';
  if (const auto group = guid_after(element, "groupGuid"))
    content += trait(trait_type::group, *group);
  if (control_id != identity.id) content += trait(trait_type::decode_guid, identity.id);
  bytes = with_size(content);
}

}  // namespace evtrace::inline v1::detail
