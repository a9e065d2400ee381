#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "support/descriptor.hpp"

namespace evtrace::inline v1::collect {

/// What the kernel tells of a process that need not be a child.
class process_handle {
 public:
  /// Without `hold`, it costs no descriptor and knows nothing of a process that has been reaped.
  /// `stat_file` may be null. If not, it is read in place of /proc/ID/stat, and must outlive this.
  process_handle(std::uint32_t id, bool hold, const descriptor* stat_file);

  [[nodiscard]] bool is_held() const { return static_cast<bool>(pidfd_); }
  [[nodiscard]] bool has_exited() const;

  struct fate {
    bool is_running = false;
    std::optional<int> status{};     ///< As waitpid gives it.
    bool may_be_told_later = false;  ///< When it has been reaped.
  };
  [[nodiscard]] fate look() const;

 private:
  [[nodiscard]] std::string stat_text() const;
  [[nodiscard]] bool is_reaped() const;
  [[nodiscard]] std::optional<int> kept_status() const;

  std::uint32_t id_;
  descriptor pidfd_;
  const descriptor* stat_file_;
};

}  // namespace evtrace::inline v1::collect
