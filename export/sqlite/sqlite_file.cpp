#include "export/sqlite/sqlite_file.hpp"

#include <numeric>

#include "export/sqlite/descriptor_vfs.hpp"
#include "export/sqlite/row_inserter.hpp"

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
  std::vector<row_inserter> inserts;
  for (const analysis::table& next : tables.tables()) {
    std::vector<std::size_t> all(next.columns.size());
    std::iota(all.begin(), all.end(), 0U);
    inserts.emplace_back(database, next, std::move(all));
  }
  tables.load(
      [&](std::size_t table) { return table < inserts.size() && tables.tables()[table].rows != 0; },
      [&](const analysis::table_row& row) { inserts[row.table].add(row.cells); });
  for (row_inserter& next : inserts) next.flush();
  database.commit();
}

}  // namespace evtrace::inline v1::exports
