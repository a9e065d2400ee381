#pragma once

#include "analysis/tables/trace_tables.hpp"

namespace evtrace::inline v1::exports {

/// Fills an empty file with all the tables.
void write_sqlite(analysis::trace_tables& tables, const std::string& path);

}  // namespace evtrace::inline v1::exports
