#pragma once

#include "sdk/common/filter_rule.hpp"

namespace evtrace::inline v1::cli {

/// `provider` is a name, a pattern or a GUID. Empty keywords or level mean all.
detail::filter_rule make_rule(std::string_view provider, std::string_view keywords,
                              std::string_view level);

/// PROVIDER[:KEYWORDS[:LEVEL]]
detail::filter_rule parse_spec(std::string_view spec);

}  // namespace evtrace::inline v1::cli
