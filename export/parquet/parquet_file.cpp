// The numbers are those of RowGroup and FileMetaData in parquet.thrift.
#include "export/parquet/parquet_file.hpp"

namespace evtrace::inline v1::exports {

std::vector<column_values> parquet_file::blank_columns() const {
  std::vector<column_values> blank;
  blank.reserve(columns_.size());
  for (const analysis::column& next : columns_) blank.emplace_back(next);
  return blank;
}

void parquet_file::add_row_group(std::span<const column_chunk> columns) {
  std::string pages;
  std::string chunks;
  std::int64_t plain_size = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    chunks += columns[i]
                  .description(columns_[i], static_cast<std::int64_t>(size_ + pages.size()))
                  .bytes();
    pages += columns[i].pages;
    plain_size += columns[i].plain_size;
  }
  const std::int64_t rows = columns.front().rows;
  groups_ += thrift_struct{}
                 .elements(1, thrift_struct::structure, columns.size(), chunks)
                 .number(2, thrift_struct::i64, plain_size)
                 .number(3, thrift_struct::i64, rows)
                 .number(5, thrift_struct::i64, static_cast<std::int64_t>(size_))
                 .number(6, thrift_struct::i64, std::ssize(pages))
                 .bytes();
  ++group_count_;
  rows_ += rows;
  pages_.push_back(spool_.add(pages));
  size_ += pages.size();
}

void parquet_file::write_to(const output::output_file& file, const export_stamp& stamp) const {
  std::string schema =
      thrift_struct{}.text(4, "schema").number(5, thrift_struct::i32, std::ssize(columns_)).bytes();
  std::string orders;  // Without them, readers ignore the statistics.
  for (const analysis::column& next : columns_) {
    schema += schema_element(next).bytes();
    orders += thrift_struct{}.inner(1, {}).bytes();
  }
  std::string footer =
      thrift_struct{}
          .number(1, thrift_struct::i32, 1)
          .elements(2, thrift_struct::structure, columns_.size() + 1, schema)
          .number(3, thrift_struct::i64, rows_)
          .elements(4, thrift_struct::structure, group_count_, groups_)
          .elements(5, thrift_struct::structure, 1,
                    thrift_struct{}.text(1, export_stamp::key).text(2, stamp.text()).bytes())
          .text(6, "evtrace version " EVTRACE_VERSION)
          .elements(7, thrift_struct::structure, columns_.size(), orders)
          .bytes();
  const auto size = static_cast<std::uint32_t>(footer.size());
  file.write(magic);
  for (const page_spool::piece& next : pages_) spool_.copy(next, file);
  file.write(footer.append(as_text(object_bytes(size))).append(magic));
}

}  // namespace evtrace::inline v1::exports
