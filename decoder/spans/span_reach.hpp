#pragma once

#include "decoder/spans/recordings.hpp"
#include "etl/read/record_merger.hpp"

namespace evtrace::inline v1::decode {

/// The time that must be read so that each span that overlaps `wanted` is found whole. It is all
/// time where the files' buffers do not say since when spans are open, or the files are small.
/// `with_surroundings` adds the spans that overlap those, and enough around them to tell what is
/// usual.
etl::time_window time_to_read(std::span<const etl::trace_file> files, const recordings& sources,
                              const etl::time_window& wanted, bool with_surroundings);

}  // namespace evtrace::inline v1::decode
