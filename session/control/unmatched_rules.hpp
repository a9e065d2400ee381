#pragma once

#include "session/control/pool.hpp"
#include "session/control/session_filter.hpp"

namespace evtrace::inline v1::collect {

/// The rule as -p would spell it.
std::string spec_of(const detail::filter_rule& rule);

/// A line for each provider or keyword that the filter names and no program has shown the session.
std::vector<std::string> unmatched_rules(const pool& shared, const session_filter& filter);

}  // namespace evtrace::inline v1::collect
