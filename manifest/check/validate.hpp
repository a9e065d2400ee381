#pragma once

#include "manifest/xml/xml_reader.hpp"

namespace evtrace::inline v1::model {

/// Adds to the reader's findings what only a look at the whole shows: repeats, reserved values, and
/// inserts without a field. Sorts them by place.
void validate(manifest& file);

/// The highest %N in a message.
std::size_t highest_insert(std::string_view text);

}  // namespace evtrace::inline v1::model
