#pragma once

#include "analysis/tables/trace_tables.hpp"
#include "output/input_files.hpp"

namespace evtrace::inline v1::exports {

struct parquet_options {
  std::string folder;
  bool overwrite = false;
  std::string filter;                  ///< Any text that tells filters apart. Empty without one.
  std::function<bool()> found_damage;  ///< Asked after the reading.
};

/// Writes all tables into the folder, in place of the rows that it has of these files. Without
/// `overwrite` it throws if some of those might not come back.
void write_parquet(analysis::trace_tables& tables, const output::input_files& inputs,
                   const parquet_options& options);

}  // namespace evtrace::inline v1::exports
