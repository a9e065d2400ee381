#pragma once

#include "base/model/model.hpp"
#include "base/schema_bytes/schema_view.hpp"

namespace evtrace::inline v1::model {

/// Its provider, with only this event, or this span's in the order of undeclared_kind. Throws if
/// the schema makes no sense.
provider undeclared_events_of(const schema_view& schema, byte_view provider_schema);

/// As schema bytes.
byte_view undeclared_stop_fields(bool with_result) noexcept;

}  // namespace evtrace::inline v1::model
