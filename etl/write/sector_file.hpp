#pragma once

#include <string>

#include "base/text.hpp"

namespace evtrace::inline v1::etl {

enum class open_mode : std::uint8_t { create, overwrite, resume };

struct open_request {
  open_mode mode = open_mode::create;
  bool write_through = false;
  std::size_t largest_sector = 0;  ///< Where the device's are larger, writes are buffered.
};

/// A file that is read and written in whole sectors, from aligned memory. Failures throw.
class sector_file {
 public:
  explicit sector_file(std::string path) : path_{std::move(path)} {}
  sector_file(const sector_file&) = delete;
  sector_file& operator=(const sector_file&) = delete;
  virtual ~sector_file() = default;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] bool is_direct() const { return direct_; }
  [[nodiscard]] std::size_t sector() const { return sector_; }
  [[nodiscard]] std::uint64_t sector_start(std::uint64_t offset) const {
    return offset / sector_ * sector_;
  }
  [[nodiscard]] std::uint64_t sector_end(std::uint64_t offset) const {
    return sector_start(offset + sector_ - 1);
  }

  virtual void write(std::uint64_t offset, byte_view sectors) = 0;
  virtual std::size_t read(std::uint64_t offset, std::span<std::byte> sectors) = 0;
  virtual void truncate(std::uint64_t length) = 0;
  /// Until this is called, a file that was created or emptied goes with this object.
  virtual void keep() = 0;

 protected:
  std::string path_;
  std::size_t sector_ = 4096;
  bool direct_ = false;
};

}  // namespace evtrace::inline v1::etl
