#include "export/sqlite/query.hpp"

#include <deque>

#include "export/sqlite/table_copy.hpp"
#include "export/sqlite/virtual_table.hpp"
#include "support/fail.hpp"
#include "support/nearest_names.hpp"

namespace evtrace::inline v1::exports {
namespace {

using analysis::table;

/// As a query has to spell it.
std::string spelling_of(const std::string& name) {
  const bool is_plain =
      !name.empty() && !detail::is_digit(name[0]) && std::ranges::all_of(name, detail::is_word);
  return is_plain ? name : sql_name(name);
}

std::optional<std::string_view> after(std::string_view prefix, std::string_view text) {
  return text.starts_with(prefix) ? std::optional{text.substr(prefix.size())} : std::nullopt;
}

bool mentions(std::string_view query, std::string_view word) {
  return !std::ranges::search(query, word, {}, detail::to_upper, detail::to_upper).empty();
}

class prepared_query {
 public:
  /// SQLite itself tells which tables the query names: each is made when it is found missing.
  prepared_query(analysis::trace_tables& tables, std::string_view query)
      : tables_{tables}, text_{query} {
    std::string refusal;
    std::optional<sql_statement> statement;
    while (!(statement = database_.prepare(query, refusal))) {
      if (refusal.empty()) fail("--query: it holds no statement");
      const auto missing = after("no such table: ", refusal);
      if (!missing) throw unknown_name{fmt::format("--query: {}{}", refusal, hint_for(refusal))};
      create(after("main.", *missing).value_or(*missing));
    }
    if (!statement->only_reads()) fail("--query: a query can only read, as SELECT does");
    if (!query.empty() && (database_.prepare(query, refusal) || !refusal.empty()))
      fail("--query: give one statement at a time; WITH names the steps of a longer one");
  }

  /// Reads the trace.
  sql_statement load() {
    tables_.read();
    if (!is_one_pass()) {
      std::map<std::size_t, std::vector<std::size_t>> columns;
      for (const std::size_t index : named_)
        columns[index] = needed_columns(tables_.tables()[index]);
      copy_tables(tables_, columns, database_);
    }
    return database_.require(text_);
  }

 private:
  /// SQLite makes no index on a virtual table, so only one pass over one table is quick there.
  bool is_one_pass() {
    if (mentions(text_, "rowid") || mentions(text_, "oid") || mentions(text_, "sqlite_"))
      return false;
    const std::string explaining = "EXPLAIN QUERY PLAN " + text_;
    std::string_view rest = explaining;
    std::string refusal;
    std::optional<sql_statement> plan = database_.prepare(rest, refusal);
    std::size_t loops = 0;
    while (plan && plan->step()) {
      const auto step = std::get<std::string_view>(plan->value(3));
      if (step.starts_with("SCAN ") || step.starts_with("SEARCH ")) ++loops;
    }
    return loops == 1;
  }

  [[nodiscard]] std::vector<std::size_t> needed_columns(const table& of) const {
    const bool joins_by_name = mentions(text_, "using") || mentions(text_, "natural");
    std::vector<std::size_t> needed;
    for (std::size_t i = 0; i < of.columns.size(); ++i) {
      if (joins_by_name || database_.is_read(of, of.columns[i])) needed.push_back(i);
    }
    // A query that only counts the rows still needs them.
    if (needed.empty()) needed.push_back(0);
    return needed;
  }

  void create(std::string_view name) {
    const auto is_it = [&](const table& next) { return equal_ignoring_case(next.name, name); };
    const std::deque<table>& all = tables_.tables();
    if (std::ranges::none_of(all, is_it)) tables_.read();
    const auto found = std::ranges::find_if(all, is_it);
    if (found == all.end())
      throw unknown_name{fmt::format("--query: no such table: {}; {}", name, nearest_tables(name))};
    const auto index = static_cast<std::size_t>(found - all.begin());
    if (!named_.insert(index).second) fail("--query: no such table: {}", name);
    add_virtual_table(database_, tables_, index);
  }

  std::string nearest_tables(std::string_view name) {
    std::vector<std::string> names;
    for (const table& next : tables_.tables()) names.push_back(next.name);
    return nearest_names(name, std::move(names), spelling_of);
  }

  [[nodiscard]] std::string hint_for(std::string_view refusal) const {
    if (refusal.starts_with("near \"/\"") || refusal.starts_with("near \"-\""))
      return "; a table's name goes in double quotes, as in \"Provider/Event\"";
    const auto missing = after("no such column: ", refusal);
    std::vector<std::string> names;
    for (const std::size_t index : named_) {
      for (const analysis::column& next : tables_.tables()[index].columns)
        names.push_back(next.name);
    }
    if (!missing || names.empty()) return "";
    return "; " + nearest_names(missing->substr(missing->rfind('.') + 1), names, spelling_of) +
           ". Text goes in single quotes";
  }

  analysis::trace_tables& tables_;
  std::string text_;
  sql_database database_;
  std::set<std::size_t> named_;  ///< The indices of the tables.
};

std::string_view type_name(analysis::column_type type) {
  constexpr auto names =
      std::to_array({"integer", "integer", "boolean", "real", "text", "json", "any"});
  return names[static_cast<std::size_t>(type)];
}

}  // namespace

void run_query(analysis::trace_tables& tables, std::string_view query, result_form form,
               const text_sink& print) {
  prepared_query prepared{tables, query};
  sql_statement rows = prepared.load();
  const std::vector<std::string> names = rows.column_names();
  result_printer printer{form, names};
  std::vector<analysis::cell> row(names.size());
  while (rows.step()) {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = rows.value(i);
    printer.add(row);
    if (printer.out.size() < 1 << 16) continue;
    print(printer.out.view());
    printer.out.clear();
  }
  printer.finish();
  print(printer.out.view());
}

void list_tables(analysis::trace_tables& tables, result_form form, const text_sink& print) {
  tables.read();
  if (form != result_form::table) {
    result_printer printer{form, {"table", "rows", "column", "type"}};
    for (const table& next : tables.tables()) {
      for (const analysis::column& of_it : next.columns) {
        printer.add(std::array<analysis::cell, 4>{next.name, static_cast<std::int64_t>(next.rows),
                                                  of_it.name, type_name(of_it.type)});
      }
    }
    return print(printer.out.view());
  }
  for (const table& next : tables.tables()) {
    std::string text = spelling_of(next.name) + ": " + counted(next.rows, "row");
    for (const analysis::column& of_it : next.columns) {
      text += fmt::format("{}{} {}", &of_it == next.columns.data() ? "\n    " : ", ",
                          spelling_of(of_it.name), type_name(of_it.type));
    }
    print(text + '\n');
  }
}

}  // namespace evtrace::inline v1::exports
