#pragma once

#include "decoder/outputs/output_driver.hpp"

// Reads a complete source to its end, on several cores. The functions that these are given may be
// called on any thread, and so may the stream's diagnostics.
namespace evtrace::inline v1::decode {

/// Visits each event in order, while another thread reads those after it.
void visit_events(event_stream& events, event_filter& filter, const event_visitor& visit,
                  const std::function<void()>& now_and_then);

/// Writes the very bytes that `format` alone would. Returns how many events passed the filter.
std::uint64_t print_events(event_stream& events, event_filter& filter, printing_output& format,
                           output_driver& file, const std::function<void()>& now_and_then);

}  // namespace evtrace::inline v1::decode
