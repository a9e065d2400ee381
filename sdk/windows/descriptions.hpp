#pragma once

#include <evtrace/detail/undeclared/schema.hpp>
#include <evtrace/event_data.hpp>
#include <exception>
#include <string>

#include "sdk/windows/system.hpp"

// What tells Windows' tools how to decode. It is made once, by the code that the collector uses on
// Linux, and that allocates.
namespace evtrace::inline v1::detail {

/// False if `make` has thrown, or was not run because the host's allocator writes events itself.
template <class Make>
bool prepare(Make make) noexcept {
  if (sys::is_preparing.get() != 0) return false;
  sys::is_preparing.set(1);
  bool is_made = true;
  try {
    make();
  } catch (const std::exception&) {
    is_made = false;
  }
  sys::is_preparing.set(0);
  return is_made;
}

/// After a u16 that counts itself too, as traits and metadata are.
std::string with_size(const std::string& bytes);

/// Empty for a provider without declared events.
std::string manifest_for_sessions(const schema_header& provider);

inline bool has_result(const site& stop) noexcept {
  return stop.key == undeclared_key(stop.own_schema->hash, undeclared_kind::stop_with_result);
}

/// TraceLogging's, of an undeclared event. Empty if it cannot be made now.
event_data metadata_of(site& where) noexcept;

}  // namespace evtrace::inline v1::detail
