#pragma once

#include "etl/write/sector_file.hpp"
#include "support/files.hpp"

namespace evtrace::inline v1::etl {

/// A file that is written past the page cache. Where the file system refuses that, the same writes
/// are buffered.
class direct_file final : public sector_file {
 public:
  /// Refuses a file that another trace session is writing. With a `folder`, the path's last part is
  /// looked for there, and must be no link and no other user's file.
  direct_file(std::string path, const open_request& request, descriptor folder = descriptor{});
  direct_file(const direct_file&) = delete;
  direct_file& operator=(const direct_file&) = delete;
  ~direct_file() override;

  void write(std::uint64_t offset, byte_view sectors) override {
    write_at(file_, offset, sectors, path_);
  }
  std::size_t read(std::uint64_t offset, std::span<std::byte> sectors) override;
  void truncate(std::uint64_t length) override;
  void keep() override { place_.unfinished = false; }

 private:
  struct place {
    descriptor folder;
    std::string name;
    bool unfinished = false;

    [[nodiscard]] descriptor open(int flags) const;
    ~place();
  };

  void lock(descriptor first);

  place place_;
  mapping lock_mapping_;
  descriptor lock_descriptor_;
  descriptor file_;
  bool regular_ = false;
};

}  // namespace evtrace::inline v1::etl
