#include "support/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>

#include "sdk/common/sanitizers.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1 {
namespace {

template <class Take>
void read_pieces(const descriptor& file, const std::string& path, Take take) {
  for (std::array<char, 16384> piece{};;) {
    const ssize_t got = ::read(file.get(), piece.data(), piece.size());
    if (got == 0) return;
    if (got < 0 && errno != EINTR) fail_with_errno(path, "read");
    if (got > 0) take(std::string_view{piece.data(), static_cast<std::size_t>(got)});
  }
}

}  // namespace

mapping::mapping(std::size_t size, std::string_view purpose, int file, std::uint64_t offset) {
  void* const address = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                               file >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, file,
                               static_cast<off_t>(offset));
  if (address == MAP_FAILED) fail_with_errno(purpose, fmt::format("map {} bytes", size));
  if (::madvise(address, size, MADV_DONTFORK) != 0) {
    ::munmap(address, size);
    fail_with_errno(purpose, "keep a mapping from children of fork");
  }
  detail::exempt_from_race_reports(address, size);
  bytes_ = {static_cast<std::byte*>(address), size};
}

mapping::mapping(const std::string& path) {
  const descriptor file = open_file(path, O_RDONLY | O_NONBLOCK);
  const struct stat status = status_of(file, path);
  if (!S_ISREG(status.st_mode)) fail("{}: not a regular file", path);
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0) return;
  void* const address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (address == MAP_FAILED) fail_with_errno(path, "map");
  bytes_ = {static_cast<std::byte*>(address), size};
}

mapping::~mapping() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

descriptor try_open(const std::string& path, int flags, mode_t mode) {
  return descriptor{::open(path.c_str(), flags | O_CLOEXEC, mode)};
}

descriptor open_file(const std::string& path, int flags, mode_t mode) {
  descriptor file = try_open(path, flags, mode);
  if (!file && errno == ENOENT && path == "-")
    fail("-: there is no such file, and only a trace is taken from standard input; try /dev/stdin");
  if (!file) fail_with_errno(path, (flags & O_CREAT) != 0 ? "create" : "open");
  return file;
}

struct stat status_of(const descriptor& file, const std::string& path) {
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) fail_with_errno(path, "examine");
  return status;
}

bool try_lock_byte(const descriptor& file, std::int64_t byte) {
  struct flock lock{
      .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1, .l_pid = 0};
  return ::fcntl(file.get(), F_OFD_SETLK, &lock) == 0;
}

bool mapping_keeps_locks(descriptor probe, const descriptor& witness) {
  // A byte that nobody else locks.
  const std::int64_t byte =
      (std::int64_t{1} << 40) +
      std::chrono::steady_clock::now().time_since_epoch().count() % (std::int64_t{1} << 40);
  if (!try_lock_byte(probe, byte)) return false;
  void* const address = ::mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED, probe.get(), 0);
  if (address == MAP_FAILED) return false;
  probe = descriptor{};
  const bool kept = !try_lock_byte(witness, byte);
  ::munmap(address, 1);
  return kept;
}

std::size_t read_at(const descriptor& file, std::uint64_t offset, std::span<std::byte> into,
                    const std::string& path) {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = ::pread(file.get(), into.data() + done, into.size() - done,
                                static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_with_errno(path, "read");
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return done;
}

void write_at(const descriptor& file, std::uint64_t offset, byte_view bytes,
              const std::string& path) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t put = ::pwrite(file.get(), bytes.data() + done, bytes.size() - done,
                                 static_cast<off_t>(offset + done));
    if (put < 0 && errno != EINTR) fail_with_errno(path, "write");
    if (put > 0) done += static_cast<std::size_t>(put);
  }
}

void write_all(int file, std::string_view text, const std::string& path) {
  while (!text.empty()) {
    const ssize_t put = ::write(file, text.data(), text.size());
    if (put < 0 && errno != EINTR) fail_with_errno(path, "write");
    if (put > 0) text.remove_prefix(static_cast<std::size_t>(put));
  }
}

temporary_file make_temporary_file(std::string_view purpose) {
  const char* const chosen = ::secure_getenv("TMPDIR");
  // Not /tmp, which is often memory.
  std::string name =
      fmt::format("{}/evtrace-XXXXXX", chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp");
  descriptor file{::mkostemp(name.data(), O_CLOEXEC)};
  if (!file) fail_with_errno(name, fmt::format("{} (set TMPDIR)", purpose));
  ::unlink(name.c_str());
  return {std::move(file), name};
}

descriptor open_for_seeking(const std::string& path) {
  if (path != "-") return open_file(path, O_RDONLY | O_NONBLOCK);
  if (::isatty(STDIN_FILENO) != 0) fail("-: standard input is a terminal; pipe a trace into it");
  descriptor input{::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)};
  if (!input) fail_with_errno(path, "read standard input");
  if (S_ISREG(status_of(input, path).st_mode)) return input;

  temporary_file copy = make_temporary_file("keep a copy of standard input");
  read_pieces(input, path,
              [&](std::string_view piece) { write_all(copy.open.get(), piece, copy.name); });
  return std::move(copy.open);
}

std::string read_file(const std::string& path, std::size_t most_mib) {
  return read_all(open_file(path, O_RDONLY), most_mib, path);
}

std::string read_all(const descriptor& file, std::size_t most_mib, const std::string& path) {
  std::string content;
  read_pieces(file, path, [&](std::string_view piece) {
    content += piece;
    if (content.size() > most_mib << 20)
      fail("{}: larger than the limit of {} MiB", path, most_mib);
  });
  return content;
}

std::string read_text_file(const std::string& path, std::size_t most_mib) {
  std::string text = read_file(path, most_mib);
  if (text.starts_with("\xFF\xFE")) text = from_utf16le(bytes_of(text));
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
    fail(
        "{}: byte {} is zero, so this is not UTF-8 or UTF-16LE with a byte-order mark; save it as "
        "one of those",
        path, zero);
  }
  return text;
}

void make_folders(const std::string& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) fail("{}: cannot create the folder: {}", folder, failure.message());
}

std::vector<std::string> files_under(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  std::error_code failure;
  for (fs::recursive_directory_iterator next{folder, fs::directory_options::skip_permission_denied,
                                             failure};
       !failure && next != end(next); next.increment(failure)) {
    if (std::error_code broken_link; next->is_regular_file(broken_link))
      paths.push_back(next->path());
  }
  if (failure) fail("{}: cannot list: {}", folder, failure.message());
  return paths;
}

}  // namespace evtrace::inline v1
