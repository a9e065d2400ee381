#include "export/sqlite/virtual_table.hpp"

#include <sqlite3.h>

#include "analysis/tables/row_maker.hpp"

namespace evtrace::inline v1::exports {
namespace {

using analysis::row_selection;
using analysis::table_catalog;

struct table_source {
  const analysis::trace_tables& tables;
  std::size_t table;

  [[nodiscard]] const std::vector<analysis::column>& columns() const {
    return tables.tables()[table].columns;
  }

  /// Empty unless the column is that of the provider, or of the event's or span's name.
  [[nodiscard]] std::optional<row_selection::name> name_in(int column) const {
    if (table >= table_catalog::fixed_count || column < 0) return std::nullopt;
    const std::string& name = columns()[static_cast<std::size_t>(column)].name;
    if (name == "provider") return row_selection::name::provider;
    return name == "event" || name == "name" ? std::optional{row_selection::name::event}
                                             : std::nullopt;
  }

  [[nodiscard]] bool is_time(int column) const {
    return column == (table == table_catalog::spans ? 2 : 0);
  }
};

/// One way to go through a table, which SQLite may choose.
struct scan_plan {
  analysis::wanted_cells cells;
  std::vector<row_selection::name> order{};
  std::vector<std::pair<int, unsigned char>> conditions{};  ///< The column and SQLite's operator.
};

struct virtual_table : sqlite3_vtab {
  const table_source& source;
  std::vector<scan_plan> plans{};
};

struct table_cursor : sqlite3_vtab_cursor {
  explicit table_cursor(const table_source& of)
      : sqlite3_vtab_cursor{}, source{of}, maker{of.tables} {}

  const table_source& source;
  analysis::row_maker maker;
  analysis::wanted_cells wanted;
  spilling_memory memory;
  std::pmr::vector<std::uint32_t> rows{&memory};
  std::size_t at = 0;
  std::span<const analysis::cell> cells;  ///< It is empty until a cell of the row is asked for.
};

/// No exception may pass through SQLite.
template <class Work>
int guarded(sqlite3_vtab* table, Work work) noexcept try {
  work();
  return SQLITE_OK;
} catch (const std::exception& cause) {
  sqlite3_free(std::exchange(table->zErrMsg, sqlite3_mprintf("%s", cause.what())));
  return SQLITE_ERROR;
}

int connect_table(sqlite3* database, void* given, int /*count*/, const char* const* /*words*/,
                  sqlite3_vtab** made, char** /*complaint*/) noexcept try {
  const auto& source = *static_cast<const table_source*>(given);
  const int outcome =
      sqlite3_declare_vtab(database, definition_of(source.tables.tables()[source.table]).c_str());
  if (outcome == SQLITE_OK) *made = new virtual_table{{}, source};
  return outcome;
} catch (const std::bad_alloc&) {
  return SQLITE_NOMEM;
}

/// Rows that are sorted by name jump about in the trace, so then they must not need their payloads.
bool take_order(const table_source& source, sqlite3_index_info& query, scan_plan& plan) {
#if SQLITE_VERSION_NUMBER >= 3038000
  // DISTINCT alone keeps the order of the trace.
  if (sqlite3_vtab_distinct(&query) == 2) return false;
#endif
  const std::span terms{query.aOrderBy, static_cast<std::size_t>(query.nOrderBy)};
  if (std::ranges::any_of(terms, [](const auto& term) { return term.desc != 0; })) return false;
  if (terms.size() == 1 && source.is_time(terms[0].iColumn)) {
    const bool follows_events =
        source.table != table_catalog::spans && source.table < table_catalog::logs;
    return follows_events && source.tables.index().is_in_time_order();
  }
  if (plan.cells.needs_payload() || !std::ranges::all_of(terms, [&](const auto& term) {
        return source.name_in(term.iColumn).has_value();
      }))
    return false;
  for (const auto& term : terms)
    plan.order.push_back(source.name_in(term.iColumn).value_or(row_selection::name{}));
  return true;
}

void plan_scan(virtual_table& table, sqlite3_index_info& query) {
  const table_source& source = table.source;
  std::vector<std::size_t> used;
  // The last bit stands for all further columns.
  for (std::size_t i = 0; i < source.columns().size(); ++i) {
    if ((query.colUsed >> std::min<std::size_t>(i, 63) & 1) != 0) used.push_back(i);
  }
  scan_plan plan{analysis::wanted_cells::of(source.tables, source.table, used)};
  query.orderByConsumed = take_order(source, query, plan) ? 1 : 0;
  for (int i = 0; i < query.nConstraint; ++i) {
    const auto& term = query.aConstraint[i];
    const bool is_bound =
        term.op == SQLITE_INDEX_CONSTRAINT_GT || term.op == SQLITE_INDEX_CONSTRAINT_GE ||
        term.op == SQLITE_INDEX_CONSTRAINT_LT || term.op == SQLITE_INDEX_CONSTRAINT_LE;
    const bool is_name = term.op == SQLITE_INDEX_CONSTRAINT_EQ && source.name_in(term.iColumn) &&
                         equal_ignoring_case(sqlite3_vtab_collation(&query, i), "BINARY");
    if (term.usable == 0 || !(is_name || (is_bound && source.is_time(term.iColumn)))) continue;
    plan.conditions.emplace_back(term.iColumn, term.op);
    query.aConstraintUsage[i].argvIndex = static_cast<int>(plan.conditions.size());
  }
  // Each scan goes through the whole index, so conditions save little and several scans cost much.
  query.estimatedCost = 1e6 - static_cast<double>(plan.conditions.size());
  query.idxNum = static_cast<int>(table.plans.size());
  table.plans.push_back(std::move(plan));
}

/// SQLite checks each condition again, so one whose value has another type may be left out.
void start_scan(table_cursor& cursor, const scan_plan& plan, sqlite3_value** values) {
  row_selection wanted{.order = plan.order};
  for (const auto& [column, op] : plan.conditions) {
    sqlite3_value* const value = *values++;
    const auto name = cursor.source.name_in(column);
    if (name && sqlite3_value_type(value) == SQLITE_TEXT) {
      const auto* const text = reinterpret_cast<const char*>(sqlite3_value_text(value));
      wanted.equal.emplace_back(
          *name, std::string{text, static_cast<std::size_t>(sqlite3_value_bytes(value))});
    } else if (!name && sqlite3_value_type(value) == SQLITE_INTEGER) {
      const bool is_lower = op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE;
      (is_lower ? wanted.from : wanted.to) = sqlite3_value_int64(value);
    }
  }
  cursor.source.tables.select(cursor.source.table, wanted, cursor.rows);
  cursor.wanted = plan.cells;
  cursor.at = 0;
  cursor.cells = {};
}

void give_cell(table_cursor& cursor, sqlite3_context* call, int column) {
  if (cursor.cells.empty())
    cursor.cells =
        cursor.maker.make({cursor.source.table, cursor.rows[cursor.at]}, cursor.wanted).cells;
  give_result(call, cursor.cells[static_cast<std::size_t>(column)]);
}

table_cursor& cursor_of(sqlite3_vtab_cursor* base) { return *static_cast<table_cursor*>(base); }

/// Without xCreate, a module is at once a table of its own name.
sqlite3_module make_module() {
  sqlite3_module module{};
  module.xConnect = connect_table;
  module.xDisconnect = [](sqlite3_vtab* table) {
    delete static_cast<virtual_table*>(table);
    return SQLITE_OK;
  };
  module.xBestIndex = [](sqlite3_vtab* table, sqlite3_index_info* query) {
    return guarded(table, [&] { plan_scan(*static_cast<virtual_table*>(table), *query); });
  };
  module.xOpen = [](sqlite3_vtab* table, sqlite3_vtab_cursor** made) {
    return guarded(table,
                   [&] { *made = new table_cursor{static_cast<virtual_table*>(table)->source}; });
  };
  module.xClose = [](sqlite3_vtab_cursor* cursor) {
    delete &cursor_of(cursor);
    return SQLITE_OK;
  };
  module.xFilter = [](sqlite3_vtab_cursor* cursor, int plan, const char*, int,
                      sqlite3_value** values) {
    const auto& plans = static_cast<virtual_table*>(cursor->pVtab)->plans;
    return guarded(cursor->pVtab, [&] {
      start_scan(cursor_of(cursor), plans[static_cast<std::size_t>(plan)], values);
    });
  };
  module.xNext = [](sqlite3_vtab_cursor* cursor) {
    ++cursor_of(cursor).at;
    cursor_of(cursor).cells = {};
    return SQLITE_OK;
  };
  module.xEof = [](sqlite3_vtab_cursor* cursor) {
    return cursor_of(cursor).at < cursor_of(cursor).rows.size() ? 0 : 1;
  };
  module.xColumn = [](sqlite3_vtab_cursor* cursor, sqlite3_context* call, int column) {
    return guarded(cursor->pVtab, [&] { give_cell(cursor_of(cursor), call, column); });
  };
  module.xRowid = [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
    *id = cursor_of(cursor).rows[cursor_of(cursor).at];
    return SQLITE_OK;
  };
  return module;
}

}  // namespace

void add_virtual_table(sql_database& database, const analysis::trace_tables& tables,
                       std::size_t table) {
  static const sqlite3_module module = make_module();
  const int outcome =
      sqlite3_create_module_v2(database.handle(), tables.tables()[table].name.c_str(), &module,
                               new table_source{tables, table},
                               [](void* source) { delete static_cast<table_source*>(source); });
  if (outcome != SQLITE_OK) throw std::bad_alloc{};
}

}  // namespace evtrace::inline v1::exports
