#pragma once

#include "sdk/common/byte_reader.hpp"
#include "sdk/shm/pool_layout.hpp"

namespace evtrace::inline v1::detail {

/// The content of a code context record: an event's call stack, and the modules that its addresses
/// lie in.
class code_context {
 public:
  /// From the frame that `first_return` returns to, outwards. It reads the unwind tables, so it
  /// needs no frame pointers.
  void capture_stack(const void* first_return) noexcept;

  /// Also publishes each module's path and build id.
  void add_modules(const pool_view& pool, std::span<const std::uint64_t> addresses) noexcept;

  [[nodiscard]] std::span<const std::uint64_t> frames() const noexcept {
    return {frames_.data(), counts_.frames};
  }
  [[nodiscard]] std::size_t size() const noexcept { return counts_.size(); }
  void write(std::byte* to) const noexcept;

 private:
  code_counts counts_{};
  std::array<module_place, most_modules> modules_;
  std::array<std::uint64_t, most_frames> frames_;
};

}  // namespace evtrace::inline v1::detail
