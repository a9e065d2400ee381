#pragma once

#include "export/sqlite/database.hpp"

namespace evtrace::inline v1::exports {

/// Fills some columns of one table, and leaves the others null. Starting a statement costs more
/// than a row does, so once the table has proved large, each statement takes many rows.
class row_inserter {
 public:
  /// The database must outlive it. `columns` is not empty.
  row_inserter(sql_database& database, const analysis::table& into,
               std::vector<std::size_t> columns);

  /// `row` has just those columns.
  void add(std::span<const analysis::cell> row);

  /// After the last row.
  void flush();

 private:
  void prepare(std::size_t rows);

  sql_database* database_;
  std::string head_;  ///< Of the statement.
  std::vector<std::size_t> columns_;
  std::optional<sql_statement> statement_;
  std::size_t batch_size_ = 0;
  std::size_t bound_ = 0;
  std::uint64_t added_ = 0;
};

}  // namespace evtrace::inline v1::exports
