#pragma once

#include <optional>

#include "analysis/tables/trace_tables.hpp"

namespace evtrace::inline v1::exports {

/// What each Parquet file says of the export that wrote it, so that a later export of the same
/// trace can tell whether it would lose rows.
struct export_stamp {
  static constexpr std::string_view key = "evtrace.export";

  std::uint64_t filter = 0;  ///< A hash of the filters, or 0 without any.
  analysis::file_yield yield{};

  /// Empty if the file has no stamp.
  static std::optional<export_stamp> of_file(const std::string& path);

  /// The value that goes with `key` in the file's metadata.
  [[nodiscard]] std::string text() const;
};

}  // namespace evtrace::inline v1::exports
