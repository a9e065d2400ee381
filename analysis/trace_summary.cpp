#include "analysis/trace_summary.hpp"

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::analysis {

void trace_summary::add_own_record(const decoded_event& event) {
  const auto id = static_cast<model::session_event>(event.header().descriptor.id);
  if (id < model::session_event::process_ended) {
    if (++gap_count <= most_kept_gaps) gaps.emplace_back(event);
    return;
  }
  // Each file of a series states it.
  if (id == model::session_event::sampling && event.fits() && !event.top_level.empty() &&
      std::exchange(last_rate_, event.field(0).bits()) == event.field(0).bits())
    return;
  if (++note_count <= most_kept_gaps) notes.emplace_back(event);
}

void trace_summary::add(const decoded_event& event) {
  if (event.schema->bookkeeping || event.schema->describes_the_file()) return;
  const decode::writer_names& writer = *event.record->writer;
  if (std::exchange(last_writer_, writer.serial) != writer.serial && !writer.host.empty() &&
      hosts.size() < most_kept_gaps)
    hosts.insert(writer.host);
  if (event.provider() == model::session_provider_id) return add_own_record(event);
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
