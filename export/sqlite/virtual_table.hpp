#pragma once

#include "analysis/tables/trace_tables.hpp"
#include "export/sqlite/database.hpp"

namespace evtrace::inline v1::exports {

/// Lets queries read that table straight from the index, unless a real one has its name. The tables
/// must outlive the database, and must have been read before a query runs.
void add_virtual_table(sql_database& database, const analysis::trace_tables& tables,
                       std::size_t table);

}  // namespace evtrace::inline v1::exports
