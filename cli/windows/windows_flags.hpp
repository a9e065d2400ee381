#pragma once

#include <map>
#include <span>

#include "cli/command.hpp"

namespace evtrace::inline v1::cli {

/// A flag of logman or tracerpt, and how many values may follow it.
struct windows_flag {
  std::string_view name;
  std::size_t fewest = 0;
  std::size_t most = 0;
};

/// Arguments in the manner of Windows' tools: one hyphen, any letter case.
struct windows_arguments {
  /// Throws usage_error, naming the flag, for one that is not in `known`.
  windows_arguments(std::string_view tool, const arguments& words,
                    std::span<const windows_flag> known);

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }

  /// The last value of its last use, or `otherwise`.
  [[nodiscard]] std::string value(const std::string& flag, const std::string& otherwise = "") const;

  /// The values of all its uses.
  [[nodiscard]] arguments values(const std::string& flag) const;

  arguments positional;
  std::map<std::string, std::vector<arguments>> flags;  ///< The values of each use.
};

bool asks_for_help(const arguments& words);

}  // namespace evtrace::inline v1::cli
