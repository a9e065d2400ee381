#pragma once

#include "decoder/schemas/event_info_store.hpp"
#include "decoder/windows/late_notes.hpp"
#include "decoder/windows/volume_table.hpp"
#include "etl/read/trace_file.hpp"

namespace evtrace::inline v1::decode {

/// What a first pass over traces from Windows has found. A record's number is its place among the
/// merged records of all the files.
struct windows_prescan {
  /// Reads the files. Their damage is left for the next reading to report.
  windows_prescan(std::span<const etl::trace_file> files, const etl::trace_clock& clock);

  /// By file: the first of the files that have the same processes.
  std::vector<std::size_t> machine_of;
  std::vector<volume_table> volumes;  ///< By machine.
  event_info_records schemas;
  late_notes notes;
  std::uint64_t undefined_stack_parts = 0;
};

}  // namespace evtrace::inline v1::decode
