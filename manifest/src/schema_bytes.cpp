#include "schema_bytes.hpp"

#include <evtrace/detail/provider_schema.hpp>
#include <evtrace/manifest.hpp>

#include "described_provider.hpp"
#include "fail.hpp"
#include "provider_identity.hpp"
#include "xml_reader.hpp"
#include "xml_writer.hpp"

namespace evtrace::inline v1 {
namespace model {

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
  return parse_manifest(as_text(schema.sections.back()), "the schema").providers.front();
}

made_schema schema_with_manifest(const provider& owner) {
  keywords declared;
  for (const named_value& keyword : owner.keywords)
    declared |= {keyword.name.c_str(), keyword.value};
  const std::string id = to_string(owner.id);
  const provider_info info{.name = owner.name, .guid = id, .eventsource_conventions = false};
  detail::section_builder measured;
  detail::describe_provider(measured, info, declared);
  std::string identity(measured.size(), '\0');
  detail::section_builder filled{identity.data()};
  detail::describe_provider(filled, info, declared);

  made_schema schema;
  for (const std::string& section : {identity, write_manifest({&owner, 1}, "")}) {
    const auto size =
        std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(section.size()));
    schema.body.append(size.begin(), size.end()).append(section);
    schema.hash =
        detail::combine_hash(schema.hash, detail::hash_bytes(section.data(), section.size()));
  }
  return schema;
}

}  // namespace model

std::string detail::manifest_of(std::initializer_list<const schema_header*> schemas,
                                const manifest_options& options) {
  std::vector<model::provider> providers;
  for (const schema_header* bytes : schemas) {
    const std::optional<model::schema_view> schema = model::view_schema(bytes_of(*bytes));
    if (!schema) fail("a provider's schema is damaged");
    providers.push_back(model::provider_of(*schema));
  }
  return model::write_manifest(providers, options.resource_file);
}

}  // namespace evtrace::inline v1
