#pragma once

#include "analysis/tables/trace_tables.hpp"

namespace evtrace::inline v1::exports {

/// Writes all tables into the folder, in place of the rows that it has of these files.
/// `may_replace` is asked after the reading, if there are any.
void write_parquet(analysis::trace_tables& tables, std::span<const etl::trace_file> files,
                   const std::string& folder, const std::function<bool()>& may_replace);

}  // namespace evtrace::inline v1::exports
