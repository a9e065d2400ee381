#include "export/sqlite/row_inserter.hpp"

#include <fmt/ranges.h>

namespace evtrace::inline v1::exports {

row_inserter::row_inserter(sql_database& database, const analysis::table& into,
                           std::span<const std::size_t> columns)
    : database_{&database}, width_{columns.size()} {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const std::size_t column : columns) names.push_back(sql_name(into.columns[column].name));
  // OR FAIL spares SQLite a journal for each statement.
  head_ = fmt::format("INSERT OR FAIL INTO {} ({}) VALUES ", sql_name(into.name),
                      fmt::join(names, ","));
}

void row_inserter::add(std::span<const analysis::cell> cells) {
  constexpr std::size_t values_in_a_statement = 256;
  insert(for_many_, 1 + values_in_a_statement / width_, cells);
  insert(for_one_, 1, cells);
}

void row_inserter::insert(std::optional<sql_statement>& statement, std::size_t rows,
                          std::span<const analysis::cell>& cells) {
  for (const std::size_t count = rows * width_; cells.size() >= count;
       cells = cells.subspan(count)) {
    if (!statement) {
      const std::string row = fmt::format("({})", fmt::join(std::string(width_, '?'), ","));
      statement = database_->require(
          fmt::format("{}{}", head_, fmt::join(std::vector<std::string_view>(rows, row), ",")));
    }
    statement->run(cells.first(count));
  }
}

}  // namespace evtrace::inline v1::exports
