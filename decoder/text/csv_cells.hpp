#pragma once

#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::decode {

inline void append_quoted(text_buffer& out, std::string_view text) {
  out << '"';
  for (const char c : text) (c == '"' ? out << '"' : out) << c;
  out << '"';
}

/// A spreadsheet takes a cell that starts with one of these for a formula, even in quotes.
inline void append_text_cell(text_buffer& out, std::string_view text) {
  const std::string_view start = trim(text).substr(0, 1);
  std::string cell =
      start.find_first_of("=+-@") == 0 || text.starts_with('\t') || text.starts_with('\r') ? "'"
                                                                                           : "";
  cell += storable(text);
  if (cell.find_first_of("\",;\r\n\t") == std::string::npos) {
    out << cell;
  } else {
    append_quoted(out, cell);
  }
}

}  // namespace evtrace::inline v1::decode
