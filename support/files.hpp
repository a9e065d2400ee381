#pragma once

#include <sys/stat.h>

#include <string>

#include "base/text.hpp"
#include "support/descriptor.hpp"

// Files and mappings for set-up and tools: failures throw.
namespace evtrace::inline v1 {

class mapping {
 public:
  mapping() = default;

  /// Writable, and absent from a child of fork. Anonymous unless `file` is given.
  mapping(std::size_t size, std::string_view purpose, int file = -1, std::uint64_t offset = 0);

  /// A whole file, read-only.
  explicit mapping(const std::string& path);

  mapping(mapping&& other) noexcept : bytes_{std::exchange(other.bytes_, {})} {}
  mapping& operator=(mapping other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~mapping();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }
  std::span<std::byte> release() { return std::exchange(bytes_, {}); }

 private:
  std::span<std::byte> bytes_;
};

/// Adds O_CLOEXEC. Empty on failure, with errno set.
descriptor try_open(const std::string& path, int flags, mode_t mode = 0600);
descriptor open_file(const std::string& path, int flags, mode_t mode = 0666);
struct stat status_of(const descriptor& file, const std::string& path);

/// For as long as the open file lives, which a mapping usually prolongs. False, with errno set, on
/// failure.
bool try_lock_byte(const descriptor& file, std::int64_t byte);

/// Whether that holds for this file, which both descriptors have opened apart. It does not on
/// overlayfs, which maps the file beneath, nor where files cannot be mapped.
bool mapping_keeps_locks(descriptor probe, const descriptor& witness);

/// Returns fewer bytes than asked for only at the end of the file.
std::size_t read_at(const descriptor& file, std::uint64_t offset, std::span<std::byte> into,
                    const std::string& path);
void write_at(const descriptor& file, std::uint64_t offset, byte_view bytes,
              const std::string& path);
void write_all(int file, std::string_view text, const std::string& path);

struct temporary_file {
  descriptor open;
  std::string name;  ///< That it had, for messages.
};

/// In $TMPDIR or /var/tmp, and without a name. `purpose` completes "cannot ...".
temporary_file make_temporary_file(std::string_view purpose);

/// "-" is standard input. If that is a pipe, its content goes into an unnamed temporary file.
descriptor open_for_seeking(const std::string& path);

/// Refuses a file of more than `most_mib` MiB.
std::string read_all(const descriptor& file, std::size_t most_mib, const std::string& path);
std::string read_file(const std::string& path, std::size_t most_mib);

/// The same as UTF-8, without a byte-order mark. Windows' editors often save UTF-16.
std::string read_text_file(const std::string& path, std::size_t most_mib);

void make_folders(const std::string& folder);

/// The regular files in a folder and below it, but for those that may not be listed.
std::vector<std::string> files_under(const std::string& folder);

}  // namespace evtrace::inline v1
