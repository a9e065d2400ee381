#pragma once

#include "session/control/registry.hpp"
#include "session/hosts/recovery.hpp"
#include "session/ring/flight_recorder.hpp"

namespace evtrace::inline v1::collect {

/// Takes the session out of the table, and recovers it.
recovery_result recover(const registry& table, const listed_session& dead,
                        const recovery_options& options, file_store& files = own_files());

/// What became of a session whose recovery wrote no file.
std::string removal_text(const pool& dead, const recovery_result& result);

inline constexpr std::string_view lost_ring_text =
    "its ring did not fit the runtime folder, and was in the memory of the collector; only the "
    "events that it had not yet taken in "
    "remain";

struct cleared_way {
  std::size_t slot = 0;
  bool follows_crash = false;  ///< A dead session had the same file.
};

/// Finds a new session its slot. Throws if a running one has its name or file; dead ones that have
/// are recovered, and `tell` says so. The table must be locked.
cleared_way make_way(const registry& table, const session_description& wanted, file_store& files,
                     const teller& tell);

}  // namespace evtrace::inline v1::collect
