#pragma once

#include <cstdint>
#include <functional>

namespace evtrace::inline v1::decode {

/// What a filter says of an event. Time is apart, since a span may reach into it from outside.
struct selection {
  enum class time : std::uint8_t { before, inside, after };

  bool matches = true;  ///< In all but its time.
  time when = time::inside;
  std::int64_t early_by = 0;  ///< Nanoseconds until the filter's time begins.

  [[nodiscard]] bool passes() const { return matches && when == time::inside; }
};

struct decoded_event;
using event_visitor = std::function<void(const decoded_event&, selection)>;

}  // namespace evtrace::inline v1::decode
