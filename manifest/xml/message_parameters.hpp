#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

namespace evtrace::inline v1::model {

/// A manifest's <messageTable>, by number.
using parameter_table = std::unordered_map<std::uint64_t, std::string_view>;

/// Replaces each %%N with the text of parameter N. One that is not in the table is escaped, so that
/// it is shown as it stands, as Windows does. Stops replacing beyond `most_bytes`.
std::string insert_parameters(std::string_view message, const parameter_table& parameters,
                              std::size_t most_bytes);

}  // namespace evtrace::inline v1::model
