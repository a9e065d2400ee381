#include "manifest/resources/manifest_files.hpp"

#include <filesystem>

#include "base/xml/xml_writer.hpp"
#include "manifest/resources/pe_resources.hpp"
#include "manifest/resources/wevt_reader.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::model {
namespace {

bool is_compiled(byte_view file) {
  return is_windows_binary(file) || as_text(file).starts_with("CRIM");
}

std::string manifest_of_compiled(byte_view file, const std::filesystem::path& path) try {
  if (!is_windows_binary(file)) return manifest_of_resources(file, {});
  const event_resources found = find_event_resources(file);
  if (found.templates.empty()) fail("this Windows binary has no WEVT_TEMPLATE resource");
  // Windows keeps the messages of its own binaries apart.
  const std::string localized = path.parent_path() / "en-US" / (path.filename() += ".mui");
  if (!found.messages.empty() || !std::filesystem::is_regular_file(localized))
    return manifest_of_resources(found.templates, found.messages);
  const mapping texts{localized};
  try {
    return manifest_of_resources(found.templates, find_event_resources(texts.bytes()).messages);
  } catch (const error& cause) {
    fail("with {}: {}", localized, cause.what());
  }
} catch (const error& cause) {
  fail("{}: error: {}", path.string(), cause.what());
}

}  // namespace

manifest manifest_text::parse(std::string origin) const {
  manifest parsed = parse_manifest(xml, std::move(origin));
  parsed.is_from_resources = is_from_resources;
  return parsed;
}

std::string manifest_of_resources(byte_view templates, byte_view messages) {
  const std::vector<provider> providers = read_wevt_template(
      templates, messages.empty() ? message_table{} : read_message_table(messages));
  if (providers.empty()) fail("its WEVT_TEMPLATE has no provider");
  return write_manifest(providers, "");
}

bool may_have_event_resources(const std::string& path) try {
  const mapping file{path};
  return is_windows_binary(file.bytes()) && !find_event_resources(file.bytes()).templates.empty();
} catch (const error&) {
  return true;
}

manifest_text read_manifest_text(const std::string& path) {
  // A binary may be far larger than a manifest can be.
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    if (const mapping file{path}; is_compiled(file.bytes()))
      return {manifest_of_compiled(file.bytes(), path), true};
  }
  std::string bytes = read_file(path, largest_manifest_mib);
  if (is_compiled(bytes_of(bytes))) return {manifest_of_compiled(bytes_of(bytes), path), true};
  return {std::move(bytes)};
}

}  // namespace evtrace::inline v1::model
