#pragma once

#include "analysis/vocabulary.hpp"
#include "decoder/text/text_stream.hpp"

namespace evtrace::inline v1::exports {

/// Chrome's trace-event JSON, which Perfetto's viewer and speedscope open.
std::unique_ptr<decode::trace_consumer> make_perfetto_output(const decode::trace_clock& clock,
                                                             decode::text_sink sink);

}  // namespace evtrace::inline v1::exports
