#pragma once

#include <evtrace/detail/declaring/schema_format.hpp>

#include "etl/read/trace_file.hpp"

namespace evtrace::inline v1::exports {

/// The same for a trace that has been copied, renamed or has grown, and for no other. Exported
/// files are found by it, so it must never change.
inline std::uint64_t identity_of(const etl::trace_file& file) {
  const etl::logfile_header header = file.header().without_clock_step();
  std::uint64_t hash = detail::combine_hash(header.names_hash, header.record.process_id);
  for (const std::int64_t time : {header.back.boot_time, header.back.start_time})
    hash = detail::combine_hash(hash, static_cast<std::uint64_t>(time));
  // Snapshots that keep the Start of one hang all begin with that.
  return header.has_older_events() ? detail::combine_hash(hash, header.buffer.links[1]) : hash;
}

}  // namespace evtrace::inline v1::exports
