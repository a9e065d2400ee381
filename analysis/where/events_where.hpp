#pragma once

#include "analysis/trace_reading.hpp"
#include "analysis/where/field_condition.hpp"

namespace evtrace::inline v1::analysis {

inline constexpr std::size_t max_conditions = 16;

/// For each event of the trace, whether all conditions hold. A field that the event lacks is taken
/// from the innermost span around it that has it, in its Start or its Stop. Since a Stop comes
/// later, this takes a reading of its own. Throws, with the nearest names, if no event has a field.
std::vector<bool> events_where(std::span<const etl::trace_file> files, const trace_reading& read,
                               std::span<const field_condition> conditions);

}  // namespace evtrace::inline v1::analysis
