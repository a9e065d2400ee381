#pragma once

#include "support/files.hpp"

namespace evtrace::inline v1::exports {

/// An export's one file. It is written under a hidden name, and gets its own only when it is whole.
/// "-", a device and a pipe are written as they are.
class new_file {
 public:
  /// Throws if the file exists and may not be overwritten.
  new_file(std::string path, bool overwrite);
  new_file(const new_file&) = delete;
  new_file& operator=(const new_file&) = delete;
  ~new_file();

  void write(std::string_view bytes) const;
  void publish();

  /// For a library that opens the file itself. Throws unless it is a regular one.
  [[nodiscard]] const std::string& hidden_path() const;

 private:
  std::string path_;
  std::string hidden_;
  bool overwrite_;
  descriptor file_;
};

}  // namespace evtrace::inline v1::exports
