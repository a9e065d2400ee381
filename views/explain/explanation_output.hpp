#pragma once

#include "analysis/explain/explained_request.hpp"
#include "views/spans/next_commands.hpp"

namespace evtrace::inline v1::views {

std::string explanation_text(const analysis::explained_request& request, const next_commands& next);

/// One object, on one line.
std::string explanation_json(const analysis::explained_request& request);

}  // namespace evtrace::inline v1::views
