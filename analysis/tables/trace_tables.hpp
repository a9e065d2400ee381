#pragma once

#include <set>

#include "analysis/tables/table_catalog.hpp"
#include "analysis/trace_reading.hpp"

namespace evtrace::inline v1::analysis {

/// What the filters select of a trace, as rows. It keeps none of them.
class trace_tables {
 public:
  using row_handler = std::function<void(std::size_t table, std::span<const cell>)>;

  trace_tables(std::span<const etl::trace_file> files, trace_reading read)
      : files_{files}, read_{std::move(read)} {}

  /// Only the four fixed ones, without their counts, until survey() has been called.
  [[nodiscard]] const std::deque<table>& tables() const { return catalog_.tables; }

  /// Reads the trace, the first time that it is called.
  void survey();

  /// Reads the trace.
  void load(const std::set<std::size_t>& wanted, const row_handler& take);

 private:
  std::span<const etl::trace_file> files_;
  trace_reading read_;
  table_catalog catalog_;
  bool is_surveyed_ = false;
};

}  // namespace evtrace::inline v1::analysis
