#pragma once

#include <span>

#include "base/model/model.hpp"

namespace evtrace::inline v1::codegen {

/// The C++ type of an integer or floating-point field as it is stored.
std::string stored_type(model::in_type type, std::string_view scope = "std::");

/// The members of an event's struct, and the function that lays them out as its template says.
/// Fields that only hold a length or a count are left out, and worked out from the others.
/// `map_types` are the enums of the provider's maps.
std::string event_members(const std::vector<model::field>& fields, const std::string& struct_name,
                          std::span<const std::string> map_types);

}  // namespace evtrace::inline v1::codegen
