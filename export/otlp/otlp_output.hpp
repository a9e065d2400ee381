#pragma once

#include "analysis/vocabulary.hpp"
#include "export/otlp/destination.hpp"

namespace evtrace::inline v1::exports {

/// The destination must outlive it.
std::unique_ptr<decode::trace_consumer> make_otlp_output(const decode::trace_clock& clock,
                                                         otlp_destination& destination);

}  // namespace evtrace::inline v1::exports
