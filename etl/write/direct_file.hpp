#pragma once

#include "support/files.hpp"

namespace evtrace::inline v1::etl {

enum class open_mode : std::uint8_t { create, overwrite, resume };

/// A file that is written past the page cache, from aligned memory and in whole sectors. Where the
/// file system refuses that, the same writes are buffered.
class direct_file {
 public:
  /// Refuses a file that another trace session is writing.
  direct_file(std::string path, open_mode mode, bool write_through, std::size_t largest_sector);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_direct() const { return direct_; }
  [[nodiscard]] std::size_t sector() const { return sector_; }
  [[nodiscard]] std::uint64_t sector_start(std::uint64_t offset) const {
    return offset / sector_ * sector_;
  }
  [[nodiscard]] std::uint64_t sector_end(std::uint64_t offset) const {
    return sector_start(offset + sector_ - 1);
  }

  void write(std::uint64_t offset, byte_view sectors) const {
    write_at(file_, offset, sectors, path_);
  }
  std::size_t read(std::uint64_t offset, std::span<std::byte> sectors) const;
  void truncate(std::uint64_t length) const;

  /// Until this is called, a file that was created or emptied goes with this object.
  void keep() { unfinished_.path.clear(); }

 private:
  struct remover {
    std::string path;
    ~remover();
  };

  std::string path_;
  remover unfinished_;
  mapping lock_;
  descriptor file_;
  std::size_t sector_ = 4096;
  bool direct_ = false;
  bool regular_ = false;
};

}  // namespace evtrace::inline v1::etl
