#include "export/sqlite/sqlite_file.hpp"

#include "export/sqlite/database.hpp"

namespace evtrace::inline v1::exports {

void write_sqlite(analysis::trace_tables& tables, const std::string& path) {
  tables.survey();
  sql_database database{path};
  std::vector<sql_statement> inserts;
  for (const analysis::table& next : tables.tables()) inserts.push_back(database.create(next));
  tables.load([](std::size_t) { return true; },
              [&](const analysis::table_row& row) { inserts[row.table].run_with(row.cells); });
  database.commit();
}

}  // namespace evtrace::inline v1::exports
