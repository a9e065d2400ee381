#include "output/draft_file.hpp"

#include <fcntl.h>

#include <random>

#include "sdk/common/signal_blocker.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::output {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view hidden_start = ".evtrace-";
constexpr std::string_view hidden_end = ".partial";

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

fs::path hidden_name_beside(const fs::path& path) {
  return folder_of(path) /
         fmt::format("{}{:08x}{}", hidden_start, std::random_device{}(), hidden_end);
}

/// A draft is locked while its process lives. One that is still empty may be about to be.
void remove_abandoned_drafts(const fs::path& folder) {
  std::error_code failure;
  for (fs::directory_iterator next{folder, failure}; !failure && next != end(next);
       next.increment(failure)) {
    const std::string name = next->path().filename();
    if (!name.starts_with(hidden_start) || !name.ends_with(hidden_end)) continue;
    const descriptor draft = try_open(next->path(), O_RDWR | O_NOFOLLOW | O_NONBLOCK);
    if (draft && status_of(draft, name).st_size != 0 && try_lock_byte(draft, 0))
      ::unlink(next->path().c_str());
  }
}

}  // namespace

draft_file::draft_file(fs::path path, mode_t mode) : path_{std::move(path)} {
  // Giving a nameless file a name takes /proc.
  if (::access("/proc/self/fd", F_OK) == 0)
    file_ = try_open(folder_of(path_), O_RDWR | O_TMPFILE, mode);
  if (!file_) {
    remove_abandoned_drafts(folder_of(path_));
    const fs::path hidden = hidden_name_beside(path_);
    file_ = try_open(hidden, O_RDWR | O_CREAT | O_EXCL, mode);
    if (!file_) fail_with_errno(path_.string(), "create it");
    hidden_ = hidden;
  }
  try_lock_byte(file_, 0);
}

draft_file::~draft_file() {
  if (!hidden_.empty()) ::unlink(hidden_.c_str());
}

bool draft_file::link_to(const fs::path& name) const {
  return ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file_.get()).c_str(), AT_FDCWD,
                  name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool draft_file::put_in_place() {
  const detail::sys::signal_blocker until_it_is_there;
  // A file system without nameless files may also lack links, and a rename that replaces nothing.
  if (!(hidden_.empty() ? link_to(path_) : !!try_open(path_, O_WRONLY | O_CREAT | O_EXCL))) {
    if (errno != EEXIST) fail_with_errno(path_.string(), "create it");
    return false;
  }
  if (!hidden_.empty()) put_over_earlier_file();
  return true;
}

void draft_file::put_over_earlier_file() {
  // Only a rename replaces a file in one step, and that needs a name to begin with.
  const detail::sys::signal_blocker until_it_is_there;
  if (hidden_.empty()) {
    const fs::path hidden = hidden_name_beside(path_);
    if (!link_to(hidden)) fail_with_errno(path_.string(), "replace it");
    hidden_ = hidden;
  }
  if (std::rename(hidden_.c_str(), path_.c_str()) != 0)
    fail_with_errno(path_.string(), "replace it");
  hidden_.clear();
}

}  // namespace evtrace::inline v1::output
