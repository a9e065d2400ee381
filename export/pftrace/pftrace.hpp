#pragma once

#include "analysis/trace_reading.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

/// Perfetto's protobuf. It reads the trace twice, as a slice must begin on the track that suits its
/// end.
void write_pftrace(std::span<const etl::trace_file> files, const analysis::trace_reading& read,
                   const output::output_file& output);

}  // namespace evtrace::inline v1::exports
