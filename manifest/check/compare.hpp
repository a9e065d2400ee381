#pragma once

#include "manifest/xml/xml_reader.hpp"

namespace evtrace::inline v1::model {

/// Finds the changes that would break the readers of a released manifest's events. Each finding
/// goes to the file that has its place: a removal to `released`, the others to `current`.
void compare_with_released(manifest& current, manifest& released);

}  // namespace evtrace::inline v1::model
