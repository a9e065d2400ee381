#pragma once

#include "decoder/text/text_buffer.hpp"

// Wrappers that keep a trace's text, whatever bytes it holds, from being read as anything else.
namespace evtrace::inline v1::decode {

/// For content and attributes. Beyond ASCII it uses references, as tracerpt does.
struct xml_text {
  std::string_view text;
};
text_buffer& operator<<(text_buffer& out, xml_text escaped);

/// With its quotes.
struct json_string {
  std::string_view text;
};
text_buffer& operator<<(text_buffer& out, json_string escaped);

/// On one line, with C's escapes for what a terminal would obey.
struct terminal_text {
  std::string_view text;
  bool quoted = false;
};
text_buffer& operator<<(text_buffer& out, const terminal_text& escaped);

}  // namespace evtrace::inline v1::decode
