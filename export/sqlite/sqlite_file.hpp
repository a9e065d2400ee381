#pragma once

#include "analysis/tables/trace_tables.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

/// Fills an empty file with the four fixed tables, and the others that have rows.
void write_sqlite(analysis::trace_tables& tables, const output::output_file& file);

}  // namespace evtrace::inline v1::exports
