#pragma once

#include "base/model/model.hpp"

namespace evtrace::inline v1::model {

/// The .tmf text of a provider with one log statement of evtrace's. docs/file-format.md gives the
/// ways in which it goes beyond Windows'.
std::string write_tmf(const provider& owner);

}  // namespace evtrace::inline v1::model
