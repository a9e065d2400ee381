#pragma once

#include "session/hosts/listed_recording.hpp"
#include "session/reach/channel.hpp"

namespace evtrace::inline v1::collect {

/// The first field of what an envoy's session is asked. `update` has the filter's rules, processes
/// and namespace behind it, and `snapshot` a slip.
enum class envoy_request : std::uint8_t { report, update, flush, snapshot, stop };

/// The second field of each answer. Then come the slip, the failure, the warnings, and what it has
/// to tell; the last two are lines that end with a zero.
struct envoy_report {
  std::uint64_t session_id = 0;
  std::uint64_t buffer_count = 0;
  std::uint64_t events = 0;
  std::uint64_t bytes = 0;
  std::uint64_t overwritten = 0;
  loss_array lost{};
  std::uint32_t file_number = 0;
  std::uint32_t direct_io = 0;
  std::uint32_t size_limit_reached = 0;
  std::uint32_t processes_joined = 0;
  std::uint32_t some_unreached = 0;
  std::uint32_t has_ended = 0;
  std::uint32_t snapshots_saved = 0;
};

/// An envoy's errand: runs a session in the current folder, and reports once it is live and after
/// each request.
void run_envoy_session(const session_plan& plan, const channel& parent, file_store& files);

}  // namespace evtrace::inline v1::collect
