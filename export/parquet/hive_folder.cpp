#include "export/parquet/hive_folder.hpp"

#include <fcntl.h>

#include <map>
#include <random>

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

hive_folder::hive_folder(const std::string& path, std::span<const etl::trace_file> sources)
    : root_{path}, sources_{sources} {
  std::map<std::string, const std::string*> seen;
  for (const etl::trace_file& source : sources) {
    endings_.push_back(fmt::format("-{:016x}.parquet", identity_of(source)));
    if (const auto [first, is_new] = seen.emplace(endings_.back(), &source.path()); !is_new)
      fail("{} and {} are the same trace; give only one", *first->second, source.path());
  }
  make_folders(root_);
  const std::string stem = fmt::format(".partial-{:016x}-", identity_of(sources.front()));
  for (const fs::path& entry : entries_of(root_)) {
    if (!entry.filename().string().starts_with(stem)) continue;
    std::error_code ignored;
    const descriptor lock = try_open(entry / "lock", O_RDWR);
    if (lock && try_lock_byte(lock, 0)) fs::remove_all(entry, ignored);
  }
  hidden_ = root_ / fmt::format("{}{:08x}", stem, std::random_device{}());
  make_folders(hidden_);
  // Under its name only once it is held. Where there are no locks, nobody takes it for dead.
  lock_ = open_file(hidden_ / "new", O_RDWR | O_CREAT);
  if (try_lock_byte(lock_, 0)) fs::rename(hidden_ / "new", hidden_ / "lock");
}

hive_folder::~hive_folder() {
  std::error_code ignored;
  lock_ = descriptor{};
  fs::remove_all(hidden_, ignored);
}

std::string hive_folder::stage(const std::string& table, std::size_t source, std::int64_t day) {
  staged_.push_back({table, source, day});
  return hidden_ / std::to_string(staged_.size() - 1);
}

std::set<fs::path> hive_folder::earlier_files(std::span<const std::string> hosts) const {
  std::set<std::string> partitions{host_folder("")};
  std::set<std::string, std::less<>> endings;
  for (const staged_file& file : staged_) {
    partitions.insert(host_folder(hosts[file.source]));
    endings.insert(endings_[file.source]);
  }
  std::set<fs::path> found;
  const auto search = [&](const fs::path& partition) {
    for (const fs::path& day : entries_of(partition)) {
      for (const fs::path& file : entries_of(day)) {
        const std::string_view name = file.native();
        if (endings.contains(name.substr(name.size() - std::min(name.size(), endings_[0].size()))))
          found.insert(file);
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

void hive_folder::publish(std::span<const std::string> hosts, std::set<fs::path> earlier) const {
  std::vector<fs::path> places;
  for (const auto& [table, source, day] : staged_) {
    const std::string stem = fs::path{sources_[source].path()}.stem();
    places.push_back(root_ / folder_of(table) / host_folder(hosts[source]) / day_folder(day) /
                     (path_word(stem == "-" ? "input" : stem) + endings_[source]));
    make_folders(places.back().parent_path());
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (std::rename((hidden_ / std::to_string(i)).c_str(), places[i].c_str()) != 0)
      fail_with_errno(places[i].string(), "create it");
    earlier.erase(places[i]);
  }
  for (const fs::path& stale : earlier) fs::remove(stale);
}

}  // namespace evtrace::inline v1::exports
