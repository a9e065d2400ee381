#include "etl/write/direct_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "support/fail.hpp"

namespace evtrace::inline v1::etl {

direct_file::direct_file(std::string path, open_mode mode, bool write_through,
                         std::size_t largest_sector)
    : path_{std::move(path)} {
  const int creation =
      mode == open_mode::resume ? 0 : O_CREAT | (mode == open_mode::create ? O_EXCL : 0);
  // Non-blocking, so that a named pipe is an error and not a hang.
  const descriptor first = try_open(path_, O_RDWR | O_NONBLOCK | creation);
  if (!first && errno == EEXIST)
    fail("{}: exists already; choose another name, or overwrite it (--overwrite)", path_);
  if (!first) fail_with_errno(path_, mode == open_mode::resume ? "open" : "create");
  const struct stat found = status_of(first, path_);
  regular_ = S_ISREG(found.st_mode);
  if (regular_) {
    if (!try_lock_byte(first, 0) && (errno == EAGAIN || errno == EACCES)) {
      fail("{}: another trace session is writing this file", path_);
    }
    if (mode != open_mode::resume && found.st_size == 0) unfinished_.path = path_;
    // The mapping holds the lock. A descriptor would be inherited, and a child could outlive us.
    lock_ = mapping{sector_, path_, first.get()};
  }
#ifdef STATX_DIOALIGN
  if (struct statx status{};
      ::statx(first.get(), "", AT_EMPTY_PATH, STATX_DIOALIGN, &status) == 0) {
    sector_ = std::max<std::size_t>(sector_, status.stx_dio_offset_align);
  }
#endif
  const int flags = O_RDWR | O_NONBLOCK | (write_through ? O_DSYNC : 0);
  if (sector_ <= largest_sector) file_ = try_open(path_, flags | O_DIRECT);
  direct_ = static_cast<bool>(file_);
  if (!direct_) {
    sector_ = 4096;
    file_ = open_file(path_, flags);
  }
  if (mode != open_mode::overwrite || !regular_) return;
  truncate(0);
  unfinished_.path = path_;
}

std::size_t direct_file::read(std::uint64_t offset, std::span<std::byte> sectors) const {
  // One call: a second, after a short read at the end, would not be aligned.
  const ssize_t got =
      ::pread(file_.get(), sectors.data(), sectors.size(), static_cast<off_t>(offset));
  if (got < 0) fail_with_errno(path_, "read");
  return static_cast<std::size_t>(got);
}

void direct_file::truncate(std::uint64_t length) const {
  if (regular_ && ::ftruncate(file_.get(), static_cast<off_t>(length)) != 0)
    fail_with_errno(path_, "truncate");
}

direct_file::remover::~remover() {
  if (!path.empty()) ::unlink(path.c_str());
}

}  // namespace evtrace::inline v1::etl
