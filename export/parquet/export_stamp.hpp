#pragma once

#include <optional>

#include "analysis/tables/trace_tables.hpp"

namespace evtrace::inline v1::exports {

/// How much an export has made of one file.
struct file_yield {
  std::uint64_t events = 0;
  std::uint64_t decoded_events = 0;
  std::uint64_t whole_spans = 0;

  void add(const analysis::table_row& row) {
    if (row.table == analysis::table_catalog::spans && row.is_whole) ++whole_spans;
    if (row.table != analysis::table_catalog::events) return;
    ++events;
    if (row.is_whole) ++decoded_events;
  }
};

/// What each Parquet file says of the export that wrote it, so that a later export of the same
/// trace can tell whether it would lose rows.
struct export_stamp {
  static constexpr std::string_view key = "evtrace.export";

  std::uint64_t filter = 0;  ///< A hash of the filters, or 0 without any.
  file_yield yield{};

  /// Empty if the file has no stamp.
  static std::optional<export_stamp> of_file(const std::string& path);

  /// The value that goes with `key` in the file's metadata.
  [[nodiscard]] std::string text() const;
};

}  // namespace evtrace::inline v1::exports
