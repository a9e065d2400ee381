#pragma once

#include <cstdint>

namespace evtrace::inline v1::decode {

/// What a filter says of an event. Time is apart, since a span may reach into it from outside.
struct selection {
  enum class time : std::uint8_t { before, inside, after };

  bool matches = true;  ///< In all but its time.
  time when = time::inside;

  [[nodiscard]] bool passes() const { return matches && when == time::inside; }
};

}  // namespace evtrace::inline v1::decode
