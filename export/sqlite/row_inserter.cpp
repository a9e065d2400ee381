#include "export/sqlite/row_inserter.hpp"

#include <fmt/ranges.h>

namespace evtrace::inline v1::exports {
namespace {

constexpr std::uint64_t rows_before_batches = 1000;
constexpr std::size_t values_in_a_batch = 256;

}  // namespace

row_inserter::row_inserter(sql_database& database, const analysis::table& into,
                           std::vector<std::size_t> columns)
    : database_{&database}, columns_{std::move(columns)} {
  std::vector<std::string> names;
  names.reserve(columns_.size());
  for (const std::size_t column : columns_) names.push_back(sql_name(into.columns[column].name));
  head_ = fmt::format("INSERT INTO {} ({}) ", sql_name(into.name), fmt::join(names, ","));
}

/// The limit lets the last batch be shorter.
void row_inserter::prepare(std::size_t rows) {
  const std::string row = fmt::format("({})", fmt::join(std::string(columns_.size(), '?'), ","));
  statement_ = database_->require(
      rows == 1 ? head_ + "VALUES " + row
                : fmt::format("{}SELECT * FROM (VALUES {}) LIMIT ?", head_,
                              fmt::join(std::vector<std::string_view>(rows, row), ",")));
  batch_size_ = rows;
}

void row_inserter::add(std::span<const analysis::cell> row) {
  if (added_ == 0) prepare(1);
  if (added_++ == rows_before_batches) prepare(1 + values_in_a_batch / columns_.size());
  std::size_t place = bound_ * columns_.size();
  for (const analysis::cell& next : row) statement_->bind(place++, next);
  if (++bound_ == batch_size_) flush();
}

void row_inserter::flush() {
  if (bound_ == 0) return;
  if (batch_size_ > 1)
    statement_->bind(batch_size_ * columns_.size(), static_cast<std::int64_t>(bound_));
  statement_->run();
  bound_ = 0;
}

}  // namespace evtrace::inline v1::exports
