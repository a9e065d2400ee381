#include "export/parquet/hive_folder.hpp"

#include <sys/resource.h>

#include <set>

#include "analysis/tables/table_catalog.hpp"
#include "decoder/text/time_text.hpp"
#include "export/files/source_identity.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::exports {
namespace {

namespace fs = std::filesystem;

/// With Hive's %XX for all but letters, digits and "-_.". Readers pass over a name that begins
/// with _ or a dot.
std::string path_word(std::string_view name, bool escape_first = false) {
  constexpr std::size_t longest = 180;
  std::string word;
  for (const char c : name) {
    const bool is_plain = word.empty() ? detail::is_word(c) && c != '_' && !escape_first
                                       : detail::is_word(c) || c == '-' || c == '.';
    word += is_plain ? std::string{c} : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  if (word.size() <= longest) return word.empty() ? "%" : word;
  const std::size_t end = std::min(word.find('%', longest - 2), longest);
  return fmt::format("{}~{:016x}", word.substr(0, end),
                     detail::hash_bytes(name.data(), name.size()));
}

fs::path folder_of(std::string_view table) {
  const std::size_t slash = table.find('/');
  if (slash == std::string_view::npos) return table;
  const std::string_view provider = table.substr(0, slash);
  const bool is_taken = std::ranges::any_of(
      analysis::table_catalog::fixed_names,
      [&](std::string_view fixed) { return equal_ignoring_case(provider, fixed); });
  return fs::path{path_word(provider, is_taken)} / path_word(table.substr(slash + 1));
}

/// pyarrow cannot read a folder that has only Hive's name for null.
std::string host_folder(const std::string& host) {
  return "host=" + (host.empty() ? "unknown" : path_word(printable(host)));
}

std::string day_folder(std::int64_t day) {
  const std::int64_t filetime =
      detail::unix_epoch_filetime + day * 86'400 * decode::filetime_per_second;
  return "day=" + decode::utc_text({filetime}).substr(0, 10);
}

/// Another export may remove an entry, or the folder may not exist.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code failure;
  std::vector<fs::path> entries;
  for (fs::directory_iterator next{folder, failure}; !failure && next != fs::directory_iterator{};
       next.increment(failure))
    entries.push_back(next->path());
  return entries;
}

}  // namespace

hive_folder::hive_folder(const std::string& path, std::span<const etl::trace_file> sources,
                         const output::input_files& inputs)
    : root_{path}, sources_{sources}, inputs_{inputs} {
  std::map<std::string, const std::string*> seen;
  for (const etl::trace_file& source : sources) {
    endings_.push_back(fmt::format("-{:016x}.parquet", identity_of(source)));
    if (const auto [first, is_new] = seen.emplace(endings_.back(), &source.path()); !is_new)
      fail("{} and {} are the same trace; give only one", *first->second, source.path());
  }
  inputs.make_folders(root_);
}

hive_folder::files_with_sources hive_folder::earlier_files(
    std::span<const table_part> parts, std::span<const std::string> hosts) const {
  std::set<std::string> partitions{host_folder("")};
  std::map<std::string_view, std::size_t> sources_by_ending;
  for (const table_part& part : parts) {
    partitions.insert(host_folder(hosts[part.source]));
    sources_by_ending.emplace(endings_[part.source], part.source);
  }
  files_with_sources found;
  const auto search = [&](const fs::path& partition) {
    for (const fs::path& day : entries_of(partition)) {
      for (const fs::path& file : entries_of(day)) {
        const std::string_view name = file.native();
        const auto source = sources_by_ending.find(
            name.substr(name.size() - std::min(name.size(), endings_[0].size())));
        if (source != sources_by_ending.end()) found.emplace(file, source->second);
      }
    }
  };
  for (const fs::path& first : entries_of(root_)) {
    for (const fs::path& second : entries_of(first)) {
      if (partitions.contains(second.filename())) search(second);
      if (second.filename().string().starts_with("host=")) continue;
      for (const std::string& partition : partitions) search(second / partition);
    }
  }
  return found;
}

void hive_folder::publish(std::span<const table_part> parts, std::span<const std::string> hosts,
                          files_with_sources earlier) const {
  // As many as can be open are written before any replaces a file, in case the disk runs full.
  rlimit descriptors{};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  std::vector<output::output_file> written;
  for (const table_part& part : parts) {
    const std::string stem = fs::path{sources_[part.source].path()}.stem();
    const fs::path place = root_ / folder_of(part.table) / host_folder(hosts[part.source]) /
                           day_folder(part.day) /
                           (path_word(stem == "-" ? "input" : stem) + endings_[part.source]);
    inputs_.make_folders(place.parent_path());
    part.write(written.emplace_back(place, inputs_, output::if_exists::replace));
    written.back().sync();
    earlier.erase(place);
    if (written.size() < descriptors.rlim_cur / 4 && &part != &parts.back()) continue;
    for (output::output_file& file : written) file.publish();
    written.clear();
  }
  for (const auto& [stale, source] : earlier) {
    fs::remove(stale);
    // An empty folder would still tell the name of an event that is now excluded.
    for (fs::path folder = stale.parent_path(); ::rmdir(folder.c_str()) == 0;)
      folder = folder.parent_path();
  }
}

}  // namespace evtrace::inline v1::exports
