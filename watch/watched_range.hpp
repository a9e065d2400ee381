#pragma once

#include <atomic>
#include <evtrace/watch.hpp>

#include "watch/planner.hpp"

namespace evtrace::inline v1::watching {

inline constexpr std::uintptr_t page_size = 4096;

/// A watch as the signal handlers see it. It has pages of its own, followed by a copy of the
/// watched bytes, because the heap that it would share may be the very page that is protected.
struct watched_range {
  static watched_range* create(std::span<const std::byte> range, const watch_options& options);
  static void destroy(watched_range* range) noexcept;

  [[nodiscard]] bool covers_this_thread() const noexcept;

  /// Writes an event for what has changed between `from` and `to`. Returns whether anything had.
  bool report_changes(std::uintptr_t from, std::uintptr_t to, std::uintptr_t code) noexcept {
    return compare(from, to, code, true);
  }

  /// For an access that is known to lie in the range, but left it as it was.
  void report_unchanged(std::uintptr_t address, std::size_t size, std::uintptr_t code) noexcept;

  /// Takes in what was written by a thread that the watch does not cover.
  void refresh(std::uintptr_t from, std::uintptr_t to) noexcept { compare(from, to, 0, false); }

  request wanted;
  std::string name;
  std::atomic<watch_mechanism> mechanism{};
  std::atomic<std::uint64_t> hits{};
  std::atomic<std::uint64_t> false_hits{};

 private:
  [[nodiscard]] std::atomic<std::byte>* shadow() noexcept {
    return reinterpret_cast<std::atomic<std::byte>*>(this + 1);
  }
  bool compare(std::uintptr_t from, std::uintptr_t to, std::uintptr_t code, bool report) noexcept;
};

}  // namespace evtrace::inline v1::watching
