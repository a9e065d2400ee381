#include "session/control/orphaned_pools.hpp"

#include <charconv>
#include <filesystem>

namespace evtrace::inline v1::collect {

std::vector<pool> orphaned_pools(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<pool> orphans;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder, ignored}) {
    const std::string stem = entry.path().stem().string();
    std::uint64_t id = 0;
    std::from_chars(stem.data(), stem.data() + stem.size(), id, 16);
    if (id == 0 || entry.path().extension() != ".pool") continue;
    if (std::optional<pool> found = pool::open(folder, id)) {
      if (!found->is_locked(detail::collector_lock_byte)) orphans.push_back(std::move(*found));
      continue;
    }
    std::array<char, sizeof(detail::pool_settings::version)> version{};
    sys::read_start(entry.path().c_str(), version);
    const auto written = entry.last_write_time(ignored);
    if (!ignored && version == decltype(version){} &&
        fs::file_time_type::clock::now() - written > std::chrono::minutes{1}) {
      fs::remove(entry.path(), ignored);
    }
  }
  return orphans;
}

}  // namespace evtrace::inline v1::collect
