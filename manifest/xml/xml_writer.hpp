#pragma once

#include <span>

#include "manifest/model/model.hpp"

namespace evtrace::inline v1::model {

/// The manifest of these providers, laid out as EventSource's are.
std::string write_manifest(std::span<const provider> providers, const std::string& resource_file);

}  // namespace evtrace::inline v1::model
