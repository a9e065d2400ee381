#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace evtrace::inline v1::collect {

/// Number 0 is the path itself. Otherwise the number replaces %d, or goes before the extension.
std::string numbered_path(const std::string& path, std::uint32_t number);

/// The number under which `candidate` belongs to the path's series, or 0.
std::uint32_t number_in_series(const std::string& path, const std::string& candidate);

/// The numbers of the files that exist, from the lowest.
std::vector<std::uint32_t> existing_numbers(const std::string& path);

/// The series that keeps the traces of crashed runs: app.etl gives app.crashed_000001.etl.
std::string crashed_series(const std::string& path);

}  // namespace evtrace::inline v1::collect
