#pragma once

#include "manifest/xml/xml_reader.hpp"

namespace evtrace::inline v1::model {

struct compiled_file {
  std::string name;
  std::string bytes;
};

/// NAMETEMP.BIN, an MSG0000n.bin for each language, and NAME.rc. `file` is `text` parsed, and has
/// no errors. Those that show only here are added to its findings.
std::vector<compiled_file> compile_resources(manifest& file, std::string_view text,
                                             const std::string& name);

}  // namespace evtrace::inline v1::model
