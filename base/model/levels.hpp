#pragma once

#include <array>
#include <string_view>

namespace evtrace::inline v1::model {

struct level_names {
  std::string_view word;  ///< In C++, on the command line and in text.
  std::string_view manifest;
  std::string_view shown;  ///< By Windows' tools.
  std::string_view wpp;
  std::string_view wpp_stem;  ///< What drivers' own names for the level have in them.
};

/// By their values.
inline constexpr auto standard_levels = std::to_array<level_names>({
    {"always", "win:LogAlways", "Log Always", "TRACE_LEVEL_NONE", "NONE"},
    {"critical", "win:Critical", "Critical", "TRACE_LEVEL_CRITICAL", "CRITICAL"},
    {"error", "win:Error", "Error", "TRACE_LEVEL_ERROR", "ERROR"},
    {"warning", "win:Warning", "Warning", "TRACE_LEVEL_WARNING", "WARN"},
    {"info", "win:Informational", "Information", "TRACE_LEVEL_INFORMATION", "INFO"},
    {"verbose", "win:Verbose", "Verbose", "TRACE_LEVEL_VERBOSE", "VERBOSE"},
});

}  // namespace evtrace::inline v1::model
