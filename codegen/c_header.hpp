#pragma once

#include <span>

#include "base/model/model.hpp"

namespace evtrace::inline v1::codegen {

/// A header for C, and C++ from 11 on, with the functions that mc.exe makes of these providers.
std::string c_header(std::span<const model::provider> providers);

}  // namespace evtrace::inline v1::codegen
