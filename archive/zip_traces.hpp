#pragma once

#include "decoder/sources/file_source.hpp"

namespace evtrace::inline v1::archive {

inline constexpr std::size_t most_traces = 64;
inline constexpr std::uint64_t most_unpacked_gib = 32;

/// The .etl files in a zip archive, as PerfView saves it, in unnamed temporary files. None if it is
/// no such archive, or this build cannot read one. Throws if it holds none, or too much.
std::vector<decode::opened_trace> unpack_traces(const decode::opened_trace& whole,
                                                const etl::damage_handler& report);

}  // namespace evtrace::inline v1::archive
