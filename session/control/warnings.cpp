#include "session/control/warnings.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <algorithm>

#include "session/control/unmatched_rules.hpp"

namespace evtrace::inline v1::collect {

std::optional<std::string> slow_folder_warning(const std::string& folder) {
  struct statfs status{};
  if (::statfs(folder.c_str(), &status) != 0 || status.f_type == TMPFS_MAGIC ||
      status.f_type == RAMFS_MAGIC)
    return std::nullopt;
  return "the runtime folder is on a disk, which makes each write several times slower; point "
         "EVTRACE_DIR at a tmpfs such as /dev/shm";
}

std::vector<std::string> warnings_of(const pool& shared, const session_filter& filter) {
  std::vector<std::string> lines = shared.notes();
  if (shared.area().notes.are_all != 0) return lines;
  std::ranges::move(unmatched_rules(shared, filter), std::back_inserter(lines));
  return lines;
}

void set_warnings(const pool& shared, const std::vector<std::string>& lines) {
  shared.area().notes.are_all = 1;
  if (lines == shared.notes()) return;
  shared.area().notes.size = 0;
  for (const std::string& line : lines) shared.note(line);
}

}  // namespace evtrace::inline v1::collect
