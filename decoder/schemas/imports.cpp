#include "decoder/schemas/imports.hpp"

#include <algorithm>
#include <filesystem>

#include "manifest/resources/manifest_files.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::decode {
namespace {

bool has_extension(const std::filesystem::path& file, std::initializer_list<const char*> wanted) {
  return std::ranges::any_of(wanted, [&](const char* extension) {
    return equal_ignoring_case(file.extension().string(), extension);
  });
}

bool is_named_as_manifest(const std::string& file) {
  return has_extension(file, {".man", ".xml", ".manifest"});
}

bool holds_manifest(const std::string& file) {
  return is_named_as_manifest(file) ||
         (has_extension(file, {".dll", ".exe", ".sys"}) && model::may_have_event_resources(file));
}

std::vector<std::string> manifests_at(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code failure;
    const std::filesystem::file_status status = std::filesystem::status(path, failure);
    if (failure) fail("{}: cannot open: {}", path, failure.message());
    if (!is_directory(status)) {
      files.push_back(path);
      continue;
    }
    std::vector<std::string> found = files_under(path);
    std::erase_if(found, std::not_fn(holds_manifest));
    if (found.empty())
      fail("{}: holds no .man, .xml or .manifest file, and no Windows binary with a manifest",
           path);
    std::ranges::sort(found);
    std::ranges::stable_partition(found, is_named_as_manifest);  // Those have more names.
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

/// A mistake is of the provider that it stands in or after.
imported_manifest with_complaints(model::manifest file) {
  std::vector<std::string> complaints(file.providers.size());
  for (const model::finding& next : file.found.all) {
    if (!next.is_error || complaints.empty()) continue;
    const auto after = std::ranges::upper_bound(file.providers, next.at, {}, &model::provider::at);
    std::string& complaint = complaints[static_cast<std::size_t>(
        std::max<std::ptrdiff_t>(after - file.providers.begin(), 1) - 1)];
    if (complaint.empty())
      complaint = fmt::format("{}: {}; the rest is used, and `evtrace check` lists every mistake",
                              file.locate(next.at), next.text);
  }
  imported_manifest imported{file.origin, {}};
  for (std::size_t i = 0; i < complaints.size(); ++i)
    imported.providers.push_back({std::move(file.providers[i]), std::move(complaints[i])});
  return imported;
}

}  // namespace

std::vector<imported_manifest> read_imports(const std::vector<std::string>& paths,
                                            const diagnostics& complain) {
  const std::vector<std::string> files = manifests_at(paths);
  std::vector<imported_manifest> imported;
  for (const std::string& file : files) {
    try {
      imported.push_back(with_complaints(model::read_manifest(file)));
    } catch (const error& cause) {
      if (imported.empty() && &file == &files.back()) throw;
      complain.warning(std::string{cause.what()} + "; it is passed over");
    }
  }
  // The only manifest is meant for this trace, even if its mistake is in a provider's GUID.
  if (files.size() != 1) return imported;
  for (auto& [definition, complaint] : imported[0].providers) {
    if (!complaint.empty()) complain.warning(std::exchange(complaint, {}));
  }
  return imported;
}

}  // namespace evtrace::inline v1::decode
