#pragma once

#include <unordered_map>

#include "manifest/xml/xml_element.hpp"

namespace evtrace::inline v1::model {

using index_of_name = std::unordered_map<std::string, std::size_t>;

/// A field that cannot be understood gets in_type::unknown, so that decoding stops there.
event_template read_template(const xml_element& element, const index_of_name& maps);

}  // namespace evtrace::inline v1::model
