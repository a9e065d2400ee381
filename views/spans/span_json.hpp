#pragma once

#include "analysis/explain/explanation.hpp"
#include "decoder/events/per_schema_cache.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::views {

/// Writes the members of a span's object, without its braces. Scripts depend on their names.
class span_json {
 public:
  /// The clock must outlive it.
  explicit span_json(const analysis::trace_clock& clock) : clock_{clock} {}

  void append(decode::text_buffer& out, const analysis::span& found, analysis::span_ends ends);
  void append(decode::text_buffer& out, const analysis::kept_span& found);

  /// A whole object. `shift` is added to its time.
  void append_event(decode::text_buffer& out, const decode::kept_event& event,
                    analysis::nanoseconds shift = 0);

 private:
  void append_fields(decode::text_buffer& out, const decode::decoded_event& event,
                     std::size_t count);

  const analysis::trace_clock& clock_;
  std::vector<std::string> names_;  ///< By the kinds' indices.
  decode::per_schema_cache<std::vector<std::string>> keys_;
  decode::decoded_event first_;
  decode::decoded_event second_;
  decode::value_formatter values_;
};

}  // namespace evtrace::inline v1::views
