#pragma once

#include "base/model/model.hpp"
#include "base/schema_bytes/schema_view.hpp"

namespace evtrace::inline v1::model {

void require_known_version(const schema_view& schema);

/// The provider that a schema declares. Throws if the schema makes no sense.
provider provider_of(const schema_view& schema);

}  // namespace evtrace::inline v1::model
