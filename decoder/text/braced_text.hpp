#pragma once

#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {

/// The message of an EVTRACE_FMT.
void append_braced_message(text_buffer& out, const decoded_event& event, value_formatter& values);

}  // namespace evtrace::inline v1::decode
