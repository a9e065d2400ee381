#pragma once

#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::decode {

/// Formats a WPP message's arguments into its text.
void append_statement_message(text_buffer& out, const decoded_event& event,
                              value_formatter& values);

}  // namespace evtrace::inline v1::decode
