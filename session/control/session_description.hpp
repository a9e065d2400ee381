#pragma once

#include "session/control/collector_area.hpp"

namespace evtrace::inline v1::collect {

/// Throws if a setting is out of range, and rounds the buffer size up to whole sectors.
session_description describe_session(std::string_view name, const std::string& path,
                                     session_settings settings);

}  // namespace evtrace::inline v1::collect
