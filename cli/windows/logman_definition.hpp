#pragma once

#include "cli/windows/windows_flags.hpp"
#include "session/control/registry.hpp"

namespace evtrace::inline v1::cli {

/// What `logman create` saves and `logman start` runs. It lives in the runtime folder.
class logman_definition {
 public:
  logman_definition(const collect::registry& table, const std::string& wanted_name);

  static std::vector<std::string> saved_names(const collect::registry& table);

  [[nodiscard]] bool exists() const { return exists_; }

  /// Later flags replace earlier ones, but providers add up.
  void merge(const windows_arguments& given);
  void save() const;
  void remove() const;
  [[nodiscard]] arguments words() const;

  std::string name;
  std::uint32_t runs = 0;
  windows_arguments flags;

 private:
  std::string path_;
  bool exists_ = false;
};

}  // namespace evtrace::inline v1::cli
