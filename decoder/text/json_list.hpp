#pragma once

#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::decode {

/// Puts a comma before the next element or member, unless it is the first of its array or object.
inline text_buffer& next_in_json(text_buffer& out) {
  const char last = out.view().back();
  return last == '[' || last == '{' ? out : out << ',';
}

/// `append` writes one element.
template <class Range, class Append>
text_buffer& append_json_list(text_buffer& out, const Range& items, Append append) {
  out << '[';
  for (const auto& item : items) {
    next_in_json(out);
    append(item);
  }
  return out << ']';
}

}  // namespace evtrace::inline v1::decode
