#pragma once

#include <optional>

#include "writer/files/file_store.hpp"

namespace evtrace::inline v1::collect {

// Numbered files: rotated ones, snapshots, and the traces of crashed runs.

inline constexpr std::uint32_t crashed_traces_kept = 5;

/// The path of the file after the last that exists.
std::string next_in_series(file_store& files, const std::string& series);

/// Deletes the oldest files until `count` are left, but never the one that is `spared`.
void keep_newest(file_store& files, const std::string& series, std::uint32_t count,
                 const std::string& spared = "");

/// Throws if a trace session is writing the file.
void require_unused(file_store& files, const std::string& path);

/// Deletes a file that holds less than `size` bytes, unless it is in use.
void remove_if_shorter(file_store& files, const std::string& path, std::uint64_t size);

/// Moves the trace of a crashed run to the end of `series`, and returns its path there.
std::optional<std::string> set_aside_if_crashed(file_store& files, const std::string& path,
                                                const std::string& series);

}  // namespace evtrace::inline v1::collect
