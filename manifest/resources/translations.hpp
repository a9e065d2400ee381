#pragma once

#include "manifest/xml/xml_reader.hpp"

namespace evtrace::inline v1::model {

/// Warns of what would go wrong in a language other than the model's. `text` is the file's XML.
void check_translations(manifest& file, std::string_view text);

}  // namespace evtrace::inline v1::model
