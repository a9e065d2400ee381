#pragma once

#include "analysis/vocabulary.hpp"
#include "export/otlp/destination.hpp"
#include "export/otlp/environment.hpp"

namespace evtrace::inline v1::exports {

/// The clock and the destination must outlive it.
std::unique_ptr<decode::trace_consumer> make_otlp_output(
    const decode::trace_clock& clock, otlp_destination& destination,
    const std::map<std::string, std::string>& resource);

}  // namespace evtrace::inline v1::exports
