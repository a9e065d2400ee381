#pragma once

#include "analysis/vocabulary.hpp"
#include "support/recent_map.hpp"

namespace evtrace::inline v1::exports {

/// Each as it lies in memory, which is how a traceparent spells it. 0 is none.
struct w3c_ids {
  detail::trace_id trace{};
  std::uint64_t span = 0;
  std::uint64_t parent = 0;
};

/// Gives spans the ids that their traceparent headers had, and makes up the rest.
class w3c_id_maker {
 public:
  /// `first` is its Start, or else its Stop. `owner` is the span that it began in, if any.
  w3c_ids of_span(const analysis::span& found, const decode::decoded_event& first,
                  const analysis::span* owner, const w3c_ids* owners);

  /// For an event outside any open span.
  w3c_ids of_activity(const guid& activity);

 private:
  static constexpr std::size_t remembered = 1 << 16;

  detail::trace_id trace_of(const guid& activity);

  /// By family, where that does not give the id: the traces of other tracers, and Windows'.
  recent_map<std::uint64_t, detail::trace_id, remembered> traces_;
  recent_map<guid, bool, remembered> shared_activities_;
};

}  // namespace evtrace::inline v1::exports
