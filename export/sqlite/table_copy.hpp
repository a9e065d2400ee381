#pragma once

#include "analysis/tables/trace_tables.hpp"
#include "export/sqlite/database.hpp"

namespace evtrace::inline v1::exports {

/// Creates the tables whose indices are the keys of `columns`, and fills those columns of each. One
/// thread makes rows while another inserts the earlier ones.
void copy_tables(const analysis::trace_tables& tables,
                 const std::map<std::size_t, std::vector<std::size_t>>& columns,
                 sql_database& into);

}  // namespace evtrace::inline v1::exports
