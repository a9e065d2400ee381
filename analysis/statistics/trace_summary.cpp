#include "analysis/statistics/trace_summary.hpp"

#include "analysis/event_sorts.hpp"

namespace evtrace::inline v1::analysis {

void trace_summary::add_own_record(const decoded_event& event) {
  const auto id = static_cast<model::session_event>(event.header().descriptor.id);
  if (id < model::session_event::process_ended) {
    if (++gap_count <= most_listed) gaps.emplace_back(event);
    return;
  }
  // Each file of a series states it.
  if (id == model::session_event::sampling && event.fits() && !event.top_level.empty() &&
      std::exchange(last_rate_, event.field(0).bits()) == event.field(0).bits())
    return;
  if (id == model::session_event::unreached && std::exchange(has_unreached, true)) return;
  if (++note_count <= most_listed) notes.emplace_back(event);
}

void trace_summary::add(const decoded_event& event, selection selected) {
  if (!is_occurrence(event)) return;
  // Whatever is selected may be among what was lost.
  if (is_sessions_own(event) && selected.when == selection::time::inside) add_own_record(event);
  cpu.add(event, selected);
  if (!selected.passes()) return;
  const decode::writer_names& writer = *event.record->writer;
  if (std::exchange(last_writer_, writer.serial) != writer.serial && !writer.host.empty() &&
      hosts.size() < most_listed)
    hosts.insert(writer.host);
  if (!is_sessions_own(event)) counts.add(event);
}

void trace_summary::add(const span& ended) {
  if (!ended.selected) return;
  spans.add(ended);
  if (ended.state == span_state::whole) return;
  ++(ended.state == span_state::uncertain ? uncertain : unpaired);
  if (ended.state <= span_state::stop_missing && unfinished.size() < most_kept_unfinished)
    unfinished.push_back(ended);
}

}  // namespace evtrace::inline v1::analysis
