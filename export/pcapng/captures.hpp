#pragma once

#include "analysis/vocabulary.hpp"
#include "output/output_file.hpp"

namespace evtrace::inline v1::exports {

struct packet_counts {
  std::uint64_t written = 0;
  std::uint64_t unreadable = 0;  ///< Events of packets that are cut short, or lack their schema.
};

/// The packets that PktMon or netsh's NDIS capture recorded.
packet_counts write_pcapng(analysis::trace_reading& reading, const output::output_file& output);

}  // namespace evtrace::inline v1::exports
