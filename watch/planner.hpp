#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

// Decides which watches the hardware serves, and with which breakpoints. It touches nothing.
namespace evtrace::inline v1::watching {

/// One breakpoint: 1, 2, 4 or 8 bytes at a multiple of that.
struct piece {
  std::vector<int> threads{};
  bool reads = false;
  std::uintptr_t address = 0;
  std::size_t size = 0;

  friend auto operator<=>(const piece&, const piece&) = default;
};

struct request {
  std::uintptr_t address = 0;
  std::size_t size = 0;
  int priority = 0;
  bool reads = false;
  bool may_use_pages = false;
  std::vector<int> threads{};  ///< Sorted.
};

struct plan {
  std::vector<bool> in_hardware;  ///< For each request.
  std::vector<piece> pieces;      ///< Sorted.
};

/// The fewest pieces that cover exactly the range.
std::vector<piece> cut(const request& range);

/// Serves first those that have no other way, then by priority, then the cheaper, then the older.
plan make_plan(std::span<const request> requests, std::size_t slots);

}  // namespace evtrace::inline v1::watching
