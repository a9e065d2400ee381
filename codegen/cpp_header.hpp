#pragma once

#include <span>

#include "base/model/model.hpp"

namespace evtrace::inline v1::codegen {

/// The header for the providers of a manifest without errors. It depends on nothing else.
std::string cpp_header(std::span<const model::provider> providers, bool with_mc_functions);

}  // namespace evtrace::inline v1::codegen
