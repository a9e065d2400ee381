#include "etl/write/direct_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "support/fail.hpp"

namespace evtrace::inline v1::etl {

// Non-blocking, so that a named pipe is an error and not a hang.
descriptor direct_file::place::open(int flags) const {
  return descriptor{::openat(folder ? folder.get() : AT_FDCWD, name.c_str(),
                             flags | O_RDWR | O_NONBLOCK | O_CLOEXEC | (folder ? O_NOFOLLOW : 0),
                             0600)};
}

direct_file::place::~place() {
  if (unfinished) ::unlinkat(folder ? folder.get() : AT_FDCWD, name.c_str(), 0);
}

direct_file::direct_file(std::string path, const open_request& request, descriptor folder)
    : sector_file{std::move(path)}, place_{std::move(folder), path_} {
  if (place_.folder) place_.name.erase(0, path_.rfind('/') + 1);
  const open_mode mode = request.mode;
  descriptor first = place_.open(
      mode == open_mode::resume ? 0 : O_CREAT | (mode == open_mode::create ? O_EXCL : 0));
  if (!first && errno == EEXIST)
    fail("{}: exists already; choose another name, or overwrite it (--overwrite)", path_);
  if (!first && errno == ELOOP && place_.folder)
    fail("{}: is a symbolic link; choose another name", path_);
  if (!first) fail_with_errno(path_, mode == open_mode::resume ? "open" : "create");
  const struct stat found = status_of(first, path_);
  regular_ = S_ISREG(found.st_mode);
  if (place_.folder && (found.st_uid != ::geteuid() || found.st_nlink > 1))
    fail("{}: belongs to another user, or has a second name; choose another", path_);
#ifdef STATX_DIOALIGN
  if (struct statx status{};
      ::statx(first.get(), "", AT_EMPTY_PATH, STATX_DIOALIGN, &status) == 0) {
    sector_ = std::max<std::size_t>(sector_, status.stx_dio_offset_align);
  }
#endif
  if (regular_) lock(std::move(first));
  place_.unfinished = regular_ && mode != open_mode::resume && found.st_size == 0;
  const int flags = request.write_through ? O_DSYNC : 0;
  if (sector_ <= request.largest_sector) file_ = place_.open(flags | O_DIRECT);
  direct_ = static_cast<bool>(file_);
  if (!direct_) {
    sector_ = 4096;
    file_ = place_.open(flags);
  }
  if (!file_) fail_with_errno(path_, "open");
  if (place_.folder && status_of(file_, path_).st_ino != found.st_ino)
    fail("{}: was replaced while it was opened", path_);
  if (mode != open_mode::overwrite || !regular_) return;
  truncate(0);
  ::fchmod(file_.get(), found.st_mode & 0700);  // A new trace is private, whatever it replaces.
  place_.unfinished = true;
}

/// A mapping holds the lock where it can. A descriptor is inherited, and a child could outlive us.
void direct_file::lock(descriptor first) {
  if (!try_lock_byte(first, 0) && (errno == EAGAIN || errno == EACCES))
    fail("{}: another trace session is writing this file", path_);
  if (mapping_keeps_locks(place_.open(0), first)) {
    lock_mapping_ = mapping{sector_, path_, first.get()};
  } else {
    lock_descriptor_ = std::move(first);
  }
}

direct_file::~direct_file() {
  // Also for the children that have inherited it.
  struct flock all{.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 0, .l_pid = 0};
  if (lock_descriptor_) ::fcntl(lock_descriptor_.get(), F_OFD_SETLK, &all);
}

std::size_t direct_file::read(std::uint64_t offset, std::span<std::byte> sectors) {
  // One call: a second, after a short read at the end, would not be aligned.
  const ssize_t got =
      ::pread(file_.get(), sectors.data(), sectors.size(), static_cast<off_t>(offset));
  if (got < 0) fail_with_errno(path_, "read");
  return static_cast<std::size_t>(got);
}

void direct_file::truncate(std::uint64_t length) {
  if (regular_ && ::ftruncate(file_.get(), static_cast<off_t>(length)) != 0)
    fail_with_errno(path_, "truncate");
}

}  // namespace evtrace::inline v1::etl
