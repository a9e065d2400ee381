#include "codegen/binary_schemas.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/xml/xml_writer.hpp"
#include "codegen/undeclared_listing.hpp"
#include "manifest/resources/manifest_files.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::codegen {

std::vector<model::schema_view> find_schemas(byte_view binary) {
  const auto magic = std::bit_cast<std::array<char, 8>>(detail::schema_magic);
  const std::string_view needle{magic.data(), magic.size()};
  const std::string_view text = as_text(binary);
  std::vector<model::schema_view> found;
  for (std::size_t at = text.find(needle); at != std::string_view::npos;
       at = text.find(needle, at + 1)) {
    if (auto schema = model::view_schema(binary.subspan(at))) found.push_back(std::move(*schema));
  }
  return found;
}

std::map<std::uint64_t, byte_view> index_by_hash(std::span<const model::schema_view> schemas) {
  std::map<std::uint64_t, byte_view> by_hash;
  for (const model::schema_view& schema : schemas)
    by_hash.emplace(std::uint64_t{schema.header.hash}, schema.bytes);
  return by_hash;
}

namespace {

void add_providers(const std::string& path, std::set<std::uint64_t>& seen,
                   std::vector<model::provider>& providers) {
  const mapping binary{path};
  for (const model::schema_view& schema : find_schemas(binary.bytes())) {
    if (!schema.is_provider() || !seen.insert(std::uint64_t{schema.header.hash}).second) continue;
    try {
      providers.push_back(model::provider_of(schema));
    } catch (const error& cause) {
      fail("{}: offset {:#x}: {}", path, schema.bytes.data() - binary.bytes().data(), cause.what());
    }
  }
}

std::vector<model::provider> providers_in_all(const std::vector<std::string>& paths) {
  std::vector<model::provider> providers;
  std::set<std::uint64_t> seen;
  for (const std::string& path : paths) add_providers(path, seen, providers);
  if (providers.empty() && model::may_have_event_resources(paths[0]))
    providers = model::read_manifest(paths[0]).providers;
  std::ranges::stable_sort(providers, {}, &model::provider::name);
  return providers;
}

}  // namespace

std::vector<model::provider> providers_in(const std::string& path) {
  return providers_in_all({path});
}

std::string manifest_of_binaries(const std::vector<std::string>& paths,
                                 const std::string& resource_file) {
  const std::vector<model::provider> providers = providers_in_all(paths);
  const std::string& path = paths[0];
  if (providers.empty() && has_c_provider(mapping{path}.bytes()))
    fail(
        "{}: its providers are those of EVTRACE_C_PROVIDER, whose events need no manifest, and no "
        "evtrace_add_manifest",
        path);
  if (providers.empty()) {
    fail("{}: holds no evtrace provider; give the program or shared library that declares one",
         path);
  }
  std::map<guid, std::string> names;
  for (const model::provider& next : providers) {
    const auto [earlier, is_new] = names.emplace(next.id, next.name);
    if (!is_new) {
      fail(
          "{}: two different providers, '{}' and '{}', have the GUID {}; a manifest can hold only "
          "one",
          path, earlier->second, next.name, to_string(next.id));
    }
  }
  return model::write_manifest(providers, resource_file);
}

}  // namespace evtrace::inline v1::codegen
