#pragma once

#include "base/text.hpp"

namespace evtrace::inline v1::model {

/// Each is empty if the binary has none. Of several languages, they are of English or the first.
struct event_resources {
  byte_view templates{};
  byte_view messages{};
};

inline bool is_windows_binary(byte_view file) { return as_text(file).starts_with("MZ"); }

/// Of a PE file of 32 or 64 bits. Throws if it is damaged.
event_resources find_event_resources(byte_view binary);

}  // namespace evtrace::inline v1::model
