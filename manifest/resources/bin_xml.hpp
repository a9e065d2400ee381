#pragma once

#include <pugixml.hpp>

#include "manifest/resources/resource_bytes.hpp"

// The binary XML of a template, as [MS-EVEN6] defines it.
namespace evtrace::inline v1::model {

/// A %N becomes a place for field N, whose type is `types[N - 1]`. `literal_attributes` are those
/// of EventData, which name fields.
void add_bin_xml(resource_bytes& out, pugi::xml_node root, std::span<const std::uint8_t> types,
                 bool literal_attributes);

/// As XML with %N inserts. Empty if it is damaged, or deeper than UserData may be.
std::string read_bin_xml(byte_view bytes);

}  // namespace evtrace::inline v1::model
