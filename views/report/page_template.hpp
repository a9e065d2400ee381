#pragma once

#include <string_view>

namespace evtrace::inline v1::views {

/// The files of page/ and the chart library, as page.cmake joins them. Empty without that library.
std::string_view page_template();

}  // namespace evtrace::inline v1::views
