#pragma once

#include "analysis/vocabulary.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

/// Perfetto's protobuf. It is written from the index, as a slice must begin on the track that suits
/// its end.
void write_pftrace(analysis::trace_reading& reading, const output::output_file& output);

}  // namespace evtrace::inline v1::exports
