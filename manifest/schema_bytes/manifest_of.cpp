#include <evtrace/manifest.hpp>

#include "base/xml/xml_writer.hpp"
#include "manifest/schema_bytes/schema_bytes.hpp"
#include "sdk/common/provider_identity.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1 {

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
