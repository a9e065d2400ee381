#pragma once

#include "decoder/outputs/event_output.hpp"
#include "export/otlp/destination.hpp"

namespace evtrace::inline v1::exports {

/// It prints nothing. The files and the destination must outlive it.
std::unique_ptr<decode::event_output> make_otlp_output(std::span<const etl::trace_file> files,
                                                       otlp_destination& destination);

}  // namespace evtrace::inline v1::exports
