#pragma once

#include <optional>

#include "support/files.hpp"

namespace evtrace::inline v1::output {

/// The files that an output is made from. It may replace none, and is no more readable than any.
class input_files {
 public:
  /// For an output that tells nothing of any file.
  input_files() = default;
  /// "-" is standard input, and a folder stands for all that is in it.
  explicit input_files(std::span<const std::string> paths);

  /// The name of the input that is this file, if one is.
  [[nodiscard]] std::optional<std::string> name_of(const struct stat& file) const;

  /// Whether every user may read all of them.
  [[nodiscard]] bool are_public() const { return are_public_; }

  /// Gives a new file or folder the mode `wanted`, less the rights of whoever cannot read them.
  void set_mode(const descriptor& made, mode_t wanted) const;

  /// Makes those folders of the path that are missing.
  void make_folders(const std::string& path) const;

 private:
  struct named_file {
    std::string name;
    dev_t device;
    ino_t inode;
  };

  void add(const std::string& name);

  std::vector<named_file> files_;
  bool are_public_ = true;
  std::optional<gid_t> reading_group_;  ///< The one that may read all that are not public.
};

/// What the umask leaves of this mode.
mode_t after_umask(mode_t mode);

}  // namespace evtrace::inline v1::output
