#pragma once

#include <filesystem>

#include "support/files.hpp"

namespace evtrace::inline v1::output {

/// A new file that is not yet at its path. It has no name, so the kernel deletes it however the
/// process ends. Where the file system cannot do that it has a hidden one, and the next draft in
/// that folder deletes what a killed process left.
class draft_file {
 public:
  draft_file(std::filesystem::path path, mode_t mode);
  draft_file(const draft_file&) = delete;
  draft_file& operator=(const draft_file&) = delete;
  ~draft_file();

  [[nodiscard]] const descriptor& file() const { return file_; }

  /// False if there is a file at the path.
  [[nodiscard]] bool put_in_place();
  void put_over_earlier_file();

 private:
  [[nodiscard]] bool link_to(const std::filesystem::path& name) const;

  std::filesystem::path path_;
  std::filesystem::path hidden_;  ///< Its name, while it has one of its own.
  descriptor file_;
};

}  // namespace evtrace::inline v1::output
