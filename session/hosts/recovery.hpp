#pragma once

#include "session/control/pool.hpp"
#include "session/ring/trigger.hpp"
#include "writer/files/file_store.hpp"

namespace evtrace::inline v1::collect {

struct recovery_options {
  std::string other_file{};  ///< For what is left, instead of the session's own file.
  bool discard = false;
  /// If its own file has gone or been replaced, what is left goes among this path's crashed traces.
  std::string or_beside{};
  std::uint32_t own_pid_namespace = 0;  ///< For a recovery that can no longer see /proc.
  std::optional<std::span<std::byte>> ring_file{};  ///< For an envoy, whose parent has it.
};

struct recovery_result {
  std::string path{};  ///< Empty if nothing was written.
  std::uint64_t events_added = 0;
  session_report report{};
  bool ring_was_lost = false;  ///< It was in the memory of its collector.
  bool out_of_reach = false;   ///< Its shared memory is where a process was that has ended.
};

/// Where a ring without a file of its own is recovered to: among its snapshots of crashes.
snapshot_policy crash_snapshots_of(const pool& dead);

/// Adds what a dead session still has in shared memory to its file, and frees the rest of it.
/// If that throws, the session is still there to be recovered. `once_certain` runs before the work.
recovery_result recover(const pool& dead, const recovery_options& options, file_store& files,
                        const std::function<void()>& once_certain = {});

}  // namespace evtrace::inline v1::collect
