#pragma once

namespace evtrace::inline v1::exports {

/// How many arrows a viewer is given from one span to its children on other threads.
inline constexpr unsigned most_flows = 15;

}  // namespace evtrace::inline v1::exports
