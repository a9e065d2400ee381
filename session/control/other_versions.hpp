#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

// What other releases of evtrace have put into a runtime folder. It is named, and left alone.
namespace evtrace::inline v1::collect {

/// Finds the programs that were built for another version of the shared memory. Each of those opens
/// the control file of its version, and keeps it mapped.
class other_version_watch {
 public:
  /// Without `covers_running`, the programs that run already do not count.
  other_version_watch(std::string runtime_folder, bool covers_running);

  /// A line for each that has come since the last look, and is among the `processes`, if any are
  /// given.
  std::vector<std::string> look(std::span<const std::uint32_t> processes);

 private:
  std::string folder_;
  std::map<std::string, std::pair<std::int64_t, long>>
      changed_at_;  ///< By the control files' names.
  std::set<std::uint32_t> known_;
  bool must_search_ = false;
};

/// A trace session that only another release can stop or recover.
struct foreign_session {
  bool runs;
  std::string advice;
};

std::vector<foreign_session> sessions_of_other_releases(const std::string& runtime_folder);

}  // namespace evtrace::inline v1::collect
