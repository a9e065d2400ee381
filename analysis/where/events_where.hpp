#pragma once

#include "analysis/vocabulary.hpp"
#include "analysis/where/field_condition.hpp"

namespace evtrace::inline v1::analysis {

inline constexpr std::size_t max_conditions = 16;

/// Reads the trace into the index, and tells for each event whether all conditions hold. A field
/// that the event lacks is taken from the innermost span around it that has it, in its Start or its
/// Stop. Throws, with the nearest names, if no event has a field.
std::vector<bool> events_where(trace_reading& reading, trace_index& index,
                               std::span<const field_condition> conditions);

}  // namespace evtrace::inline v1::analysis
