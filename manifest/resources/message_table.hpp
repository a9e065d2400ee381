#pragma once

#include <map>

#include "base/text.hpp"

// The RT_MESSAGETABLE resource.
namespace evtrace::inline v1::model {

/// By id, and without the line break that ends each in the resource.
using message_table = std::map<std::uint32_t, std::string>;

inline constexpr std::size_t longest_message_units = 32'760;

std::string write_message_table(const message_table& messages);

/// Throws if it is damaged.
message_table read_message_table(byte_view resource);

}  // namespace evtrace::inline v1::model
