#pragma once

// Macros, so that #if can tell which features there are.
// NOLINTBEGIN(modernize-macro-to-enum)
#define EVTRACE_VERSION_MAJOR 1
#define EVTRACE_VERSION_MINOR 2
#define EVTRACE_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)
