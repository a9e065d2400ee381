#include "analysis/trace_summary.hpp"

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::analysis {

void trace_summary::add(const decoded_event& event) {
  if (event.schema->bookkeeping || event.schema->describes_the_file()) return;
  if (event.provider() == model::session_provider_id) {
    if (++gap_count <= most_kept_gaps) gaps.emplace_back(event);
    return;
  }
  counts.add(event);
  const scope_edge edge = edge_of(event);
  if (edge == scope_edge::enter) unpaired += spans_.start(event).size();
  if (edge != scope_edge::leave) return;
  if (const std::optional<open_span> span = spans_.stop(event)) {
    pairs[span->provider + "/" + span->name].add(*span, event.record->time);
  } else {
    ++unpaired;
  }
}

void trace_summary::finish() {
  unfinished = spans_.take_unfinished();
  unpaired += unfinished.size();
}

}  // namespace evtrace::inline v1::analysis
