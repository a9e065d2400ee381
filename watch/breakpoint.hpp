#pragma once

#include <csignal>
#include <optional>

#include "sdk/linux/system.hpp"
#include "watch/planner.hpp"

namespace evtrace::inline v1::watching {

inline constexpr std::size_t debug_registers = 4;

/// A piece as the kernel has it: a hardware breakpoint in each thread, which raises SIGTRAP.
class breakpoint {
 public:
  explicit breakpoint(const piece& where);
  breakpoint(const breakpoint&) = delete;
  breakpoint& operator=(const breakpoint&) = delete;
  ~breakpoint();

  /// The errno with which the kernel refused, or 0. ENOSPC means that there is no free slot.
  [[nodiscard]] int refusal() const { return refusal_; }

  struct hit {
    std::uintptr_t address;
    std::size_t size;
    bool reads;
  };

  /// Empty if the signal is someone else's.
  static std::optional<hit> hit_of(const siginfo_t& signal) noexcept;

 private:
  std::vector<detail::sys::descriptor> events_;
  std::uint32_t process_ = detail::sys::process_id();
  int refusal_ = 0;
};

}  // namespace evtrace::inline v1::watching
