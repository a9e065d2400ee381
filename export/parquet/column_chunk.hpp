#pragma once

#include <memory>

#include "export/parquet/column_values.hpp"
#include "export/parquet/thrift.hpp"

struct ZSTD_CCtx_s;

namespace evtrace::inline v1::exports {

/// Parquet's SchemaElement.
thrift_struct schema_element(const analysis::column& of);

/// Writes a column of a row group: a dictionary page where that pays, and one data page.
class chunk_encoder {
 public:
  chunk_encoder();

  /// Appends to `out`, which begins at `offset` in the file. Returns Parquet's ColumnChunk, and
  /// adds its size before compression to `plain_size`.
  thrift_struct encode(column_values& values, std::uint64_t offset, std::string& out,
                       std::int64_t& plain_size);

 private:
  bool build_dictionary(const column_values& values);
  void append_plain(const column_values& values, std::size_t index);
  /// Of page_. Returns its size before compression.
  std::size_t append_page(int type, int header_id, const thrift_struct& header, std::string& out);

  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> compressor_;
  decode::text_buffer page_;
  std::string compressed_;
  std::vector<std::uint32_t> slots_;     ///< A hash table of places in distinct_, plus one.
  std::vector<std::uint32_t> distinct_;  ///< The index of each distinct value's first use.
  std::vector<std::uint32_t> codes_;     ///< For each value, its place in distinct_.
};

}  // namespace evtrace::inline v1::exports
