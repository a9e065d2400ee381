#pragma once

#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

/// Holds the pages of all files of an export until the last is whole. It is one file without a
/// name, so an export of thousands of tables needs one descriptor, and leaves nothing if it is
/// killed.
class page_spool {
 public:
  struct piece {
    std::uint64_t offset;
    std::size_t size;
  };

  explicit page_spool(const std::string& folder)
      : folder_{folder}, draft_{std::filesystem::path{folder} / "pages", 0600} {}

  piece add(std::string_view bytes) {
    write_all(draft_.file().get(), bytes, folder_);
    return {std::exchange(size_, size_ + bytes.size()), bytes.size()};
  }

  void copy(const piece& wanted, const output::output_file& to) {
    buffer_.resize(wanted.size);
    read_at(draft_.file(), wanted.offset, buffer_, folder_);
    to.write(as_text(buffer_));
  }

 private:
  std::string folder_;
  output::draft_file draft_;
  std::uint64_t size_ = 0;
  std::vector<std::byte> buffer_;
};

}  // namespace evtrace::inline v1::exports
