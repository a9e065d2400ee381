#pragma once

#include <span>

#include "base/model/model.hpp"

namespace evtrace::inline v1::model {

/// The manifest of these providers, laid out as EventSource's are.
std::string write_manifest(std::span<const provider> providers, const std::string& resource_file);

/// As a trace holds it: with the units of durations. Those stay out of the manifests that users
/// keep, which must not change.
std::string write_trace_manifest(const provider& owner);

}  // namespace evtrace::inline v1::model
