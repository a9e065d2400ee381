#pragma once

#include "export/parquet/column_chunk.hpp"

namespace evtrace::inline v1::exports {

/// One flat table in one file, which is open only while it is written to: there may be thousands.
class parquet_file {
 public:
  parquet_file(std::string path, std::vector<analysis::column> columns);

  /// Empty ones, to be filled with a row group.
  [[nodiscard]] std::vector<column_values> blank_columns() const;

  void add_row_group(std::vector<column_values>& columns, chunk_encoder& encoder);

  /// Adds the footer, and waits for the disk.
  void finish();

 private:
  void append(std::string_view bytes, bool is_last);

  std::string path_;
  std::vector<analysis::column> columns_;
  std::uint64_t size_ = 0;
  std::int64_t rows_ = 0;
  std::size_t group_count_ = 0;
  std::string groups_;  ///< Their descriptions.
};

}  // namespace evtrace::inline v1::exports
