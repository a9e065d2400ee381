#pragma once

#include "decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// Cuts the event's payload into values by its schema, as far as it fits.
void read_payload(decoded_event& event);

}  // namespace evtrace::inline v1::decode
