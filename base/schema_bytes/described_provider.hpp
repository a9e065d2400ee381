#pragma once

#include "base/model/model.hpp"
#include "base/schema_bytes/schema_view.hpp"

namespace evtrace::inline v1::model {

/// Models a provider that was declared in C++, adding what EventSource's conventions imply. Its
/// events are yet to be resolved.
provider read_described_provider(const schema_view& schema);

}  // namespace evtrace::inline v1::model
