#pragma once

#include "session/control/pool.hpp"

namespace evtrace::inline v1::collect {

/// Number 0 is the path itself. Otherwise the number replaces %d, or goes before the extension.
std::string numbered_path(const std::string& path, std::uint32_t number);

/// The files that exist under the path's numbered names.
std::vector<std::string> numbered_files(const std::string& path);

/// The file that the session writes now, or wrote last.
std::string current_file(const pool& shared);

}  // namespace evtrace::inline v1::collect
