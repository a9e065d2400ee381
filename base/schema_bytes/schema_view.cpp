#include "base/schema_bytes/schema_view.hpp"

#include <evtrace/error.hpp>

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
    throw error{"it was built with schema format " + std::to_string(version) +
                ", and this evtrace knows format " + std::to_string(detail::schema_version)};
  }
}

}  // namespace evtrace::inline v1::model
