#pragma once

#include "manifest/tmf/wpp_format.hpp"

namespace evtrace::inline v1::decode {

/// Adds an argument of an item type such as "ItemListLong(false,true)". False if the type is
/// unknown, and the argument is then one at which decoding stops.
bool add_wpp_argument(wpp_format& format, std::string name, std::string_view item);

}  // namespace evtrace::inline v1::decode
