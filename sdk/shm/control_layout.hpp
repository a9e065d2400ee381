#pragma once

#include <evtrace/detail/back_end/site.hpp>

#include "sdk/shm/pool_layout.hpp"
#include "sdk/shm/stored_filter.hpp"

// The control file: the table of running sessions. All zeros is an empty table.
namespace evtrace::inline v1::detail {

/// Slots below this are the control file's; the others belong to one process.
inline constexpr std::size_t shared_slots = 16;

inline constexpr std::uint64_t generation_step = std::uint64_t{1} << 32;

/// The boot time in steps of 17 ms. It wraps around.
constexpr std::uint32_t coarse_time(std::uint64_t nanoseconds) {
  return static_cast<std::uint32_t>(nanoseconds >> 24);
}

struct alignas(64) session_slot {
  std::atomic<std::uint64_t> id;            ///< Random, and names the pool's file; 0 when stopped.
  std::atomic<std::uint64_t> not_attached;  ///< Events of processes that could not map the pool.
  std::atomic<std::uint32_t> filter_version;  ///< Its low bit selects the current filter.
  std::atomic<std::uint32_t> ancestor;  ///< Nonzero: only this process's descendants take part.
  std::atomic<std::uint32_t> capture_serial;  ///< Raised to ask providers for their state.
  std::atomic<std::uint32_t> started_at;      ///< A coarse_time().
  std::atomic<std::uint32_t> sample_one_in;   ///< 0 or 1: it keeps every activity.
};

/// A change is written to the spare copy, so an updater that is killed leaves the filter whole.
using filter_pair = std::array<stored_filter, 2>;

template <std::size_t Count>
struct session_table {
  std::array<session_slot, Count> slots;
  std::array<filter_pair, Count> filters;
};

/// The same in every version, so that a tool can name a program that it cannot trace. Each program
/// of a version after 1 signs here.
struct control_prefix {
  std::atomic<std::uint32_t> version;
  std::atomic<std::uint32_t> program_version;
  std::atomic<std::uint32_t> program_id;
  std::array<char, 32> program_name;
};

struct control_file {
  control_prefix prefix;
  alignas(64) generation_word generation;
  alignas(64) session_table<shared_slots> table;
};

/// One slot of either table.
struct slot_view {
  session_slot* slot = nullptr;
  filter_pair* filters = nullptr;
};

}  // namespace evtrace::inline v1::detail
