#pragma once

#include "export/sqlite/database.hpp"

namespace evtrace::inline v1::exports {

/// Fills some columns of one table, and leaves the others null. Starting a statement costs more
/// than a row does, so one statement takes many rows where there are that many.
class row_inserter {
 public:
  /// The database must outlive it. `columns` is not empty.
  row_inserter(sql_database& database, const analysis::table& into,
               std::span<const std::size_t> columns);

  /// `cells` are those columns of any number of rows.
  void add(std::span<const analysis::cell> cells);

 private:
  void insert(std::optional<sql_statement>& statement, std::size_t rows,
              std::span<const analysis::cell>& cells);

  sql_database* database_;
  std::string head_;  ///< Of the statements.
  std::size_t width_;
  std::optional<sql_statement> for_many_;
  std::optional<sql_statement> for_one_;
};

}  // namespace evtrace::inline v1::exports
