#pragma once

#include <csignal>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "support/recent_map.hpp"

namespace evtrace::inline v1::collect {

/// Runs a command, passes signals on to it, and adopts its orphans so that they stay descendants.
class supervisor {
 public:
  supervisor();

  /// The errno with which spawn() is bound to fail, or 0.
  static int obstacle(const std::string& program);

  /// Returns 0, or the errno.
  int spawn(std::vector<std::string> command);

  /// The command's exit status, as a shell gives it.
  int wait();
  /// Of a child that has been reaped, as waitpid gave it; once. Any thread may ask.
  std::optional<int> take_status(std::uint32_t child);

 private:
  /// Returns whether any child is left.
  bool reap();

  sigset_t handled_{};
  sigset_t original_mask_{};
  pid_t command_ = 0;
  std::optional<int> status_;
  std::mutex mutex_;
  recent_map<std::uint32_t, int, 4096> reaped_;
};

}  // namespace evtrace::inline v1::collect
