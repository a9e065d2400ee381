#pragma once

#include "session/control/registry.hpp"

// What another process can do to a running session.
namespace evtrace::inline v1::collect {

/// Throws if there is none, or its collector has died.
listed_session find_running(const registry& table, const std::string& name);

/// Throws unless the collector answers.
void ask_collector(const pool& shared, request_counter& request);

void update_session(const std::string& name,
                    const std::function<void(session_filter&, const pool&)>& change);

/// For one caller at a time. A failure of the saving is left in the slip.
snapshot_request ask_for_snapshot(const pool& shared, const std::string& output, bool overwrite,
                                  const std::function<void(request_counter&)>& ask_and_wait);

/// Has a flight recorder saved to `output`, and returns its account of that.
snapshot_request request_snapshot(const std::string& name, const std::string& output,
                                  bool overwrite);

}  // namespace evtrace::inline v1::collect
