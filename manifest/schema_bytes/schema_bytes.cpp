#include "manifest/schema_bytes/schema_bytes.hpp"

#include "base/schema_bytes/described_provider.hpp"
#include "manifest/model/resolve.hpp"
#include "manifest/xml/xml_reader.hpp"
#include "sdk/common/provider_identity.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::model {

provider provider_of(const schema_view& schema) {
  require_known_version(schema);
  if (schema.header.kind != detail::schema_kind::manifest_provider) {
    provider described = read_described_provider(schema);
    findings none;
    resolve(described, none);
    return described;
  }
  const detail::provider_identity identity{schema.bytes};
  const std::string origin = fmt::format("the manifest embedded in {}", identity.name);
  for (provider& owner : parse_manifest(as_text(schema.sections.back()), origin).providers) {
    if (owner.id == identity.id) return std::move(owner);
  }
  fail("{} has no provider with its GUID, {}", origin, to_string(identity.id));
}

}  // namespace evtrace::inline v1::model
