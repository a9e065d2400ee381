#pragma once

#include <evtrace/detail/header_begin.hpp>

#include <cstdint>
#include <evtrace/detail/library_abi.hpp>
#include <evtrace/error.hpp>
#include <evtrace/evtrace.hpp>
#include <span>
#include <string>
#include <vector>

namespace evtrace::inline v1 {

namespace watching {
struct watched_range;
}

struct watch_options {
  std::string name{};
  int priority = 0;    ///< Higher gets the hardware first.
  bool reads = false;  ///< Report reads too. Only the hardware can.

  /// Slower, and with dangers of its own that docs/stacks-and-watchpoints.md explains, but without
  /// a limit on number or size.
  bool allow_page_protection = false;

  std::vector<int> threads{};  ///< Ids as gettid() gives them. Empty: all, present and future.
};

enum class watch_mechanism : std::uint8_t {
  hardware,
  page_protection,
  none  ///< It had to move as another watch ended, and the kernel refused.
};

/// Turns each write to a range of memory into an event of the provider EvTrace-Watch, for as long
/// as it lives. The memory must outlive it.
class watch {
 public:
  /// Throws evtrace::error, with the reason, if no mechanism can serve.
  EVTRACE_DETAIL_PASSES_VECTORS explicit watch(std::span<const std::byte> range,
                                               const watch_options& options = {});
  watch(const watch&) = delete;
  watch& operator=(const watch&) = delete;
  ~watch();

  /// It may change as other watches come and go.
  [[nodiscard]] watch_mechanism mechanism() const noexcept;

  [[nodiscard]] std::uint64_t hits() const noexcept;

  /// Traps that cost time, but were for memory beside the range.
  [[nodiscard]] std::uint64_t false_hits() const noexcept;

 private:
  watching::watched_range* range_;
};

}  // namespace evtrace::inline v1

#include <evtrace/detail/header_end.hpp>
