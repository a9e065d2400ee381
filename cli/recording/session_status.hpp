#pragma once

#include "session/control/registry.hpp"

// How sessions are shown.
namespace evtrace::inline v1::cli {

/// "12 events, 3 lost (pool_full 3), 131072 bytes"
std::string counts_text(const session_report& report, bool some_unreached = false);

/// Tells of what matched nothing, of any failure, and last of the counts. Returns the exit status.
int tell_outcome(const collect::pool& shared, const collect::session_filter& filter);

std::string status_text(const collect::registry& table, const collect::listed_session& session);
std::string status_json(const collect::registry& table, const collect::listed_session& session);

/// A table with a line for each session.
std::string sessions_text(const collect::registry& table);

}  // namespace evtrace::inline v1::cli
