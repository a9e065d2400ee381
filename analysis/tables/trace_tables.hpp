#pragma once

#include <deque>

#include "analysis/tables/row_maker.hpp"
#include "analysis/tables/table_catalog.hpp"
#include "analysis/trace_reading.hpp"

namespace evtrace::inline v1::analysis {

/// How much a reading has made of one file.
struct file_yield {
  std::uint64_t events = 0;
  std::uint64_t decoded_events = 0;
  std::uint64_t whole_spans = 0;
};

/// What the filters select of a trace, as rows. It keeps none of them.
class trace_tables {
 public:
  using row_handler = std::function<void(const table_row&)>;

  trace_tables(std::span<const etl::trace_file> files, trace_reading read)
      : files_{files}, read_{std::move(read)}, hosts_(files.size()) {}

  /// The four fixed ones, and those of the events that have been read. Only survey() counts rows.
  [[nodiscard]] const std::deque<table>& tables() const { return catalog_.tables; }

  /// By file, as far as they have been read. Empty for a file that names none.
  [[nodiscard]] const std::vector<std::string>& hosts() const { return hosts_; }

  /// By file, from the last reading.
  [[nodiscard]] const std::vector<file_yield>& yields() const { return yields_; }

  /// Reads the trace, the first time that it is called. After that no table changes.
  void survey();

  /// Of the table `events`, load() then need not fill any other column.
  void fill_only(std::span<const std::size_t> event_columns);

  /// Reads the trace. `is_wanted` is given the index of a table.
  void load(const std::function<bool(std::size_t)>& is_wanted, const row_handler& take);

 private:
  /// Calls take(table, file, time, make) for each row, where make() gives its cells.
  template <class Take>
  void walk(row_maker& rows, bool with_spans, Take take);

  std::span<const etl::trace_file> files_;
  trace_reading read_;
  table_catalog catalog_;
  std::vector<std::string> hosts_;
  std::vector<file_yield> yields_;
  bool is_surveyed_ = false;
  event_details details_;
};

}  // namespace evtrace::inline v1::analysis
