#include "analysis/overview/trace_overview.hpp"

#include <deque>

#include "analysis/event_sorts.hpp"

namespace evtrace::inline v1::analysis {
namespace {

constexpr std::size_t budget_of_a_request = 256 << 10;
constexpr nanoseconds margin_of_a_request = 50'000'000;

/// Each kind's slowest comes before any kind's second, and none that lies directly in another.
std::vector<span> choose_requests(std::deque<largest<span>>& slowest, const trace_norms& norms) {
  struct candidate {
    std::size_t place;
    double excess;
    span request;
  };
  std::vector<candidate> all;
  std::map<std::uint64_t, double> excess_by_serial;
  for (largest<span>& of_kind : slowest) {
    const std::vector<span> spans = of_kind.take();
    if (spans.empty() || norms.spans.all[spans[0].kind->index].durations.count == 0) continue;
    const double median = norms.spans.all[spans[0].kind->index].durations.median();
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const auto length = static_cast<double>(spans[i].time.length());
      if (i != 0 && length < 2 * median) break;
      all.push_back({i, length - median, spans[i]});
      excess_by_serial[spans[i].serial] = length - median;
    }
  }
  std::erase_if(all, [&](const candidate& next) {
    const auto outer = excess_by_serial.find(next.request.owner);
    return outer != excess_by_serial.end() && outer->second >= next.excess / 2;
  });
  std::ranges::sort(all, {}, [](const candidate& c) { return std::pair{c.place, -c.excess}; });
  all.resize(std::min(all.size(), trace_overview::most_requests));
  std::ranges::stable_sort(all, std::greater{}, &candidate::excess);
  std::vector<span> chosen;
  std::ranges::transform(all, std::back_inserter(chosen), &candidate::request);
  return chosen;
}

}  // namespace

trace_overview::trace_overview(std::span<const etl::trace_file> files, const trace_reading& read) {
  const std::vector<span> chosen = read_first(files, read);
  // By another machine's clock, a request's children may be at any time.
  explainer slowest{
      norms, chosen,
      first_->sources().has_several_clocks() ? 2 * trace_clock::farthest : margin_of_a_request,
      budget_of_a_request};
  choose_plots();
  threads.emplace(summary.spans, writers_, extent);
  second_.emplace(files, span_tracker::starts::kept, [&](const span& finished, span_ends ends) {
    slowest.ended(finished, ends);
    if (!finished.selected) return;
    threads->add(finished, ends);
    if (const auto plot = latencies.find(finished.kind->index);
        plot != latencies.end() && finished.duration())
      plot->second.add(finished.time.start, extent, static_cast<double>(finished.time.length()));
  });
  read([&](const decoded_event& event, selection selected) {
    const span* const begun = second_->add(event, selected);
    if (begun != nullptr || may_show(event, selected)) slowest.add(event, begun, *second_);
    if (selected.passes() && is_of_program(event)) add_details(event);
  });
  second_->finish();
  requests = slowest.finish(*second_);
  threads->finish(requests);
}

std::vector<span> trace_overview::read_first(std::span<const etl::trace_file> files,
                                             const trace_reading& read) {
  std::deque<largest<span>> slowest;
  interval seen{INT64_MAX, INT64_MIN};
  const auto extend = [&](const interval& time) {
    seen = {std::min(seen.start, time.start), std::max(seen.end, time.end)};
  };
  first_.emplace(files, span_tracker::starts::forgotten, [&](const span& finished, span_ends) {
    norms.spans.add(finished);
    summary.add(finished);
    if (finished.selected) writers_.add(finished);
    if (!finished.selected || !finished.ran_throughout()) return;
    extend(finished.time);
    while (finished.kind->index >= slowest.size()) slowest.emplace_back(most_requests_of_a_kind);
    largest<span>& of_kind = slowest[finished.kind->index];
    if (finished.is_ranked() && of_kind.would_keep(finished.time.length()))
      of_kind.add(finished.time.length(), finished);
  });
  read([&](const decoded_event& event, selection selected) {
    first_->add(event, selected);
    norms.add(event, *first_);
    if (may_show(event, selected)) summary.add(event, selected);
    if (selected.passes() && is_of_program(event)) {
      writers_.add_event(first_->thread_of(event));
      shown_processes_.insert(event.header().process_id);
    }
    if (selected.passes() && is_occurrence(event)) extend({first_->now(), first_->now()});
  });
  first_->finish();
  summary.events_lost = first_->sources().events_lost();
  if (seen.start <= seen.end) extent = seen;
  return choose_requests(slowest, norms);
}

/// Losses bear on whatever is selected, and so does the crash of a process that is shown.
bool trace_overview::may_show(const decoded_event& event, selection selected) const {
  if (!is_sessions_own(event)) return selected.passes();
  if (selected.matches) return true;
  if (is_record(event, model::session_event::process_ended))
    return shown_processes_.contains(event.header().process_id);
  return !is_record(event, model::session_event::snapshot_cause);
}

void trace_overview::choose_plots() {
  std::multimap<double, std::size_t, std::greater<>> by_total;
  for (const kind_statistics& kind : summary.spans.all) {
    if (kind.durations.count != 0) by_total.emplace(kind.durations.sum, kind.kind->index);
  }
  for (const auto& [total, index] : by_total) {
    if (latencies.size() < most_plotted_kinds) latencies.try_emplace(index);
  }
}

void trace_overview::add_details(const decoded_event& event) {
  threads->add(event, *second_);
  stacks.add(event);
  const auto sample = norms.counters.sample_of(event, second_->thread_of(event));
  if (sample &&
      (counter_plots.size() < most_plotted_counters || counter_plots.contains(sample->of->index)))
    counter_plots[sample->of->index].add(second_->now(), extent, sample->value);
}

}  // namespace evtrace::inline v1::analysis
