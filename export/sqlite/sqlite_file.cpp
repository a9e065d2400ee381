#include "export/sqlite/sqlite_file.hpp"

#include <numeric>

#include "export/sqlite/descriptor_vfs.hpp"
#include "export/sqlite/table_copy.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::exports {

void write_sqlite(analysis::trace_tables& tables, const output::output_file& file) try {
  const descriptor_vfs vfs{file.seekable()};
  tables.read();
  // Large pages take fewer calls to write, but even the smallest table takes one.
  const bool has_long_tables = tables.index().event_count() / tables.tables().size() > 10'000;
  sql_database database{descriptor_vfs::name, has_long_tables ? 32768 : 4096};
  std::map<std::size_t, std::vector<std::size_t>> columns;
  for (std::size_t i = 0; i < tables.tables().size(); ++i) {
    const analysis::table& next = tables.tables()[i];
    // Even an empty table would tell the names of an event that the filters exclude.
    if (next.rows == 0 && i >= analysis::table_catalog::fixed_count) continue;
    columns[i].resize(next.columns.size());
    std::iota(columns[i].begin(), columns[i].end(), 0U);
  }
  copy_tables(tables, columns, database);
  database.commit();
} catch (const sql_error& cause) {
  fail("{}: {}", file.name(), cause.what());
}

}  // namespace evtrace::inline v1::exports
