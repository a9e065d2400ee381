#pragma once

#include "decoder/outputs/event_output.hpp"

namespace evtrace::inline v1::exports {

/// Chrome's trace-event JSON, which Perfetto's viewer and speedscope open.
std::unique_ptr<decode::event_output> make_perfetto_output(std::span<const etl::trace_file> files);

}  // namespace evtrace::inline v1::exports
