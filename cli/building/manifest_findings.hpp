#pragma once

#include "manifest/xml/xml_reader.hpp"

namespace evtrace::inline v1::cli {

/// Prints "file:line:column: error: ..." for each, as a compiler would. Returns whether any is an
/// error.
bool report_findings(const model::manifest& file);

/// Reads and validates. Empty, after reporting why, if it is not a manifest at all.
std::optional<model::manifest> read_validated(const std::string& path);

}  // namespace evtrace::inline v1::cli
