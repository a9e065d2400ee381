#pragma once

#include <string>

namespace evtrace::inline v1::codegen {

/// Saves each log statement's format as a .tmf file in the folder, and then blanks it in the
/// binary. Returns how many there were.
std::size_t strip_formats(const std::string& binary, const std::string& folder);

}  // namespace evtrace::inline v1::codegen
