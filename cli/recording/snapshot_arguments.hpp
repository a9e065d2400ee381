#pragma once

#include "cli/command.hpp"
#include "session/ring/trigger.hpp"

namespace evtrace::inline v1::cli {

struct snapshot_arguments {
  arguments triggers;
  std::string folder;

  void declare(command_line& line);
  /// The files' names begin with `name`. By default they go beside `output`.
  [[nodiscard]] collect::snapshot_policy policy(const std::string& name,
                                                const std::string& output) const;
};

}  // namespace evtrace::inline v1::cli
