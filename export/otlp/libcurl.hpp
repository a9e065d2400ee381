#pragma once

#include <curl/curl.h>

#include "support/late_library.hpp"

namespace evtrace::inline v1::exports {

inline constexpr late_library libcurl{EVTRACE_CURL, "the export to OTLP"};

}  // namespace evtrace::inline v1::exports
