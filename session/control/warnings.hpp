#pragma once

#include "session/control/registry.hpp"

namespace evtrace::inline v1::collect {

/// That the folder makes writes slow, or nothing.
std::optional<std::string> slow_folder_warning(const std::string& folder);

/// All that its user should know of a session, beyond its counts and its failure.
std::vector<std::string> warnings_of(const pool& shared, const session_filter& filter);

/// Whether programs have tried to write, and could be neither recorded nor counted.
inline bool has_unreached_programs(const pool& shared) {
  return shared.area().notes.first_unreached != 0;
}

/// Puts these in place of the pool's notes. From then on none is worked out from the pool.
void set_warnings(const pool& shared, const std::vector<std::string>& lines);

}  // namespace evtrace::inline v1::collect
