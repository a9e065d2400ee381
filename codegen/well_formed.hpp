#pragma once

#include "manifest/xml/xml_reader.hpp"

namespace evtrace::inline v1::codegen {

/// Adds an error for the first thing in `bytes` that is not XML. The reader of manifests lets much
/// pass that a conforming parser does not, such as a bare '&', or a '<' in an attribute.
void check_well_formed(model::manifest& file, std::string_view bytes);

}  // namespace evtrace::inline v1::codegen
