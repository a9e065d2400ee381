#pragma once

#include "manifest/model/payload.hpp"
#include "writer/encode/pending_event.hpp"

namespace evtrace::inline v1::collect {

/// Rewrites events as TraceLogging events, with the same fields in the same order.
class self_description {
 public:
  /// The extended items and the payload. Empty if they exceed `room`, or the payload does not fit
  /// its template: the event is then written as it is, and its manifest describes it.
  byte_view of(const pending_event& event, std::size_t room);

 private:
  void append_value(const model::field_value& value, const model::provider& owner);

  std::unordered_map<const event_type*, std::string> items_;
  std::vector<std::byte> copy_;
  model::payload_values values_;
  std::string result_;
  std::string mapped_;
};

}  // namespace evtrace::inline v1::collect
