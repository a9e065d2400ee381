#include "manifest/schema_bytes/schema_bytes.hpp"

#include "manifest/schema_bytes/described_provider.hpp"
#include "manifest/xml/xml_reader.hpp"
#include "sdk/common/provider_identity.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {

std::optional<schema_view> view_schema(byte_view from) {
  const auto header = byte_reader{from}.read<detail::schema_header>();
  if (header.magic != detail::schema_magic || header.size <= sizeof header ||
      header.size > from.size()) {
    return std::nullopt;
  }
  schema_view schema{header, from.first(header.size), {}};
  if (header.kind == detail::schema_kind::stripped_statement) return schema;
  std::uint64_t hash = 0;
  byte_reader reader{schema.bytes.subspan(sizeof header)};
  while (!reader.at_end()) {
    const std::string_view section = as_text(reader.bytes(reader.read<std::uint32_t>()));
    if (section.empty()) return std::nullopt;
    hash = detail::combine_hash(hash, detail::hash_bytes(section.data(), section.size()));
    schema.sections.push_back(bytes_of(section));
  }
  if (hash != header.hash) return std::nullopt;
  return schema;
}

void require_known_version(const schema_view& schema) {
  const std::uint16_t version = schema.header.version;
  if (version != detail::schema_version) {
    fail("it was built with schema format {}, and this evtrace knows format {}", version,
         detail::schema_version);
  }
}

provider provider_of(const schema_view& schema) {
  require_known_version(schema);
  if (schema.header.kind != detail::schema_kind::manifest_provider)
    return read_described_provider(schema);
  const detail::provider_identity identity{schema.bytes};
  const std::string origin = fmt::format("the manifest embedded in {}", identity.name);
  for (provider& owner : parse_manifest(as_text(schema.sections.back()), origin).providers) {
    if (owner.id == identity.id) return std::move(owner);
  }
  fail("{} has no provider with its GUID, {}", origin, to_string(identity.id));
}

}  // namespace evtrace::inline v1::model
