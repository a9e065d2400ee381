#pragma once

#include <vector>

#include "support/files.hpp"

namespace evtrace::inline v1 {

/// Any number of bytes in 8 MiB of memory. The rest goes to an unnamed temporary file.
class spill_store {
 public:
  /// `purpose` completes "cannot ...", should that file fail.
  explicit spill_store(std::string purpose) : purpose_{std::move(purpose)} {}

  /// What has not been written is zero.
  void read(std::uint64_t offset, std::span<std::byte> into);
  void write(std::uint64_t offset, byte_view bytes);

  template <class T>
  T read(std::uint64_t offset) {
    T value{};
    read(offset, std::as_writable_bytes(std::span{&value, 1}));
    return value;
  }

 private:
  static constexpr std::size_t page_size = 4096;

  struct page {
    std::uint64_t number = 0;
    bool has_changed = false;
    std::vector<std::byte> bytes;
  };

  page& page_at(std::uint64_t offset);

  std::string purpose_;
  std::vector<page> pages_ = std::vector<page>(2048);
  temporary_file file_;
};

}  // namespace evtrace::inline v1
