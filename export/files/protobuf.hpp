#pragma once

#include <protozero/pbf_writer.hpp>

#include "base/unicode.hpp"

namespace evtrace::inline v1::exports {

using protozero::pbf_writer;

/// A strict parser refuses the whole message for one string that is not UTF-8.
inline void add_text(pbf_writer& message, protozero::pbf_tag_type field, std::string_view text) {
  is_utf8(text) ? message.add_string(field, text.data(), text.size())
                : message.add_string(field, as_utf8(text));
}

}  // namespace evtrace::inline v1::exports
