#pragma once

#include "export/parquet/column_chunk.hpp"
#include "export/parquet/export_stamp.hpp"
#include "export/parquet/page_spool.hpp"

namespace evtrace::inline v1::exports {

/// One flat table in one file. Its pages wait in a spool until the file is written.
class parquet_file {
 public:
  parquet_file(page_spool& spool, std::vector<analysis::column> columns)
      : spool_{spool}, columns_{std::move(columns)} {}

  /// Empty ones, to be filled with a row group.
  [[nodiscard]] std::vector<column_values> blank_columns() const;

  void add_row_group(std::span<const column_chunk> columns);

  void write_to(const output::output_file& file, const export_stamp& stamp) const;

 private:
  static constexpr std::string_view magic = "PAR1";

  page_spool& spool_;
  std::vector<analysis::column> columns_;
  std::vector<page_spool::piece> pages_;
  std::uint64_t size_ = magic.size();
  std::int64_t rows_ = 0;
  std::size_t group_count_ = 0;
  std::string groups_;  ///< Their descriptions.
};

}  // namespace evtrace::inline v1::exports
