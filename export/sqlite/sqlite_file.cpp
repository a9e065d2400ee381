#include "export/sqlite/sqlite_file.hpp"

#include "export/sqlite/database.hpp"
#include "export/sqlite/descriptor_vfs.hpp"

namespace evtrace::inline v1::exports {

void write_sqlite(analysis::trace_tables& tables, const output::output_file& file) {
  const descriptor_vfs vfs{file.seekable()};
  tables.survey();
  sql_database database{descriptor_vfs::name};
  std::vector<const analysis::table*> kept;
  for (const analysis::table& next : tables.tables()) {
    // Even an empty table would tell the names of an event that the filters exclude.
    if (next.rows != 0 || kept.size() < analysis::table_catalog::fixed_count) kept.push_back(&next);
  }
  database.create(kept);
  std::vector<std::optional<sql_statement>> inserts;
  for (const analysis::table& next : tables.tables())
    inserts.push_back(next.rows != 0 ? std::optional{database.inserter(next)} : std::nullopt);
  tables.load([&](std::size_t table) { return table < inserts.size() && inserts[table]; },
              [&](const analysis::table_row& row) { inserts[row.table]->run_with(row.cells); });
  database.commit();
}

}  // namespace evtrace::inline v1::exports
