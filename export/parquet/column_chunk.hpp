#pragma once

#include "export/parquet/column_values.hpp"
#include "export/parquet/thrift.hpp"

namespace evtrace::inline v1::exports {

/// Parquet's SchemaElement.
thrift_struct schema_element(const analysis::column& of);

/// A column of a row group: a dictionary page where that pays, and one data page.
class column_chunk {
 public:
  /// Any thread may encode one.
  explicit column_chunk(column_values& values);

  /// Parquet's ColumnChunk, for pages that begin at `offset` in the file.
  [[nodiscard]] thrift_struct description(const analysis::column& of, std::int64_t offset) const;

  std::string pages;
  std::int64_t plain_size = 0;  ///< Before compression.
  std::int64_t rows;

 private:
  void append_page(int type, int header_id, const thrift_struct& header, std::string_view front,
                   std::string_view rest = {});

  std::int64_t dictionary_size_ = 0;
  thrift_struct statistics_;
};

}  // namespace evtrace::inline v1::exports
