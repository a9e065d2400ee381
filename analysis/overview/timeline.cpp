#include "analysis/overview/timeline.hpp"

#include <numeric>
#include <set>

#include "analysis/event_sorts.hpp"
#include "analysis/overview/time_bins.hpp"
#include "analysis/spans/clock_skew.hpp"
#include "decoder/events/span_edges.hpp"

namespace evtrace::inline v1::analysis {
namespace {

constexpr std::size_t most_span_bytes = 40 << 20;
constexpr std::size_t most_mark_bytes = 4 << 20;

/// Each kind gets an equal share, and leaves to the others what it does not need.
std::vector<std::size_t> shares_of(std::size_t room, const statistics_by_kind& spans) {
  const auto count_of = [&](std::size_t kind) {
    return spans.all[kind].durations.count + spans.all[kind].incomplete;
  };
  std::vector<std::size_t> rarest_first(spans.all.size());
  std::iota(rarest_first.begin(), rarest_first.end(), 0U);
  std::ranges::sort(rarest_first, {}, count_of);
  std::vector<std::size_t> shares(spans.all.size());
  std::size_t kinds_left = shares.size();
  for (const std::size_t kind : rarest_first) {
    shares[kind] = std::min<std::size_t>(count_of(kind), room / kinds_left--);
    room -= shares[kind];
  }
  return shares;
}

void list_path(const span_node& node, std::vector<kept_span>& into) {
  // A thread's lane shows all its spans by their own clock.
  if (node.kind != nullptr) move_by(into.emplace_back(node), -node.shift);
  for (const auto& child : node.children) {
    if (child->is_critical) list_path(*child, into);
  }
}

}  // namespace

timeline::timeline(const statistics_by_kind& selected, const thread_census& writers,
                   const interval& whole)
    : whole_{whole} {
  for (const thread_id& id : writers.foremost(most_threads)) threads.try_emplace(id);
  for (const std::size_t share : shares_of(most_spans, selected)) longest_.emplace_back(share);
}

void timeline::add(const decoded_event& event, const span_tracker& tracker) {
  if (std::exchange(last_writer_, event.record->writer->serial) != event.record->writer->serial) {
    const thread_id id = tracker.thread_of(event);
    last_thread_ = threads.contains(id) ? &threads[id] : nullptr;
    if (last_thread_ != nullptr) {
      last_thread_->process_name = event.process_name();
      last_thread_->name = event.thread_name();
      last_thread_->density.resize(density_bins);
    }
  }
  ++(last_thread_ != nullptr ? last_thread_->density[bin_of(tracker.now(), whole_, density_bins)]
                             : events_of_other_threads);
  if (counter_value(event) == nullptr &&
      (is_warning_or_worse(*event.record) || decode::edge_of(event) == model::scope_edge::none))
    add_mark(event, tracker);
}

void timeline::add_mark(const decoded_event& event, const span_tracker& tracker) {
  const std::size_t sort =
      is_warning_or_worse(*event.record) ? event.header().descriptor.level - 1U : 3;
  marks& of_level = marks_by_level[sort];
  if (++of_level.count > most_marks_of_a_level || mark_bytes_[sort] > most_mark_bytes) return;
  of_level.kept.push_back(
      {{tracker.now(), std::make_shared<decode::kept_event>(event)}, tracker.thread_of(event)});
  mark_bytes_[sort] += of_level.kept.back().event->weight();
}

void timeline::add(const span& finished, span_ends ends) {
  ++span_count;
  if (finished.kind->index >= longest_.size() || !threads.contains(finished.thread)) return;
  largest<kept_span>& of_kind = longest_[finished.kind->index];
  if (!of_kind.would_keep(finished.time.length())) return;
  kept_span kept{finished, span_bytes_ < most_span_bytes ? ends : span_ends{}};
  span_bytes_ += kept.weight();
  const kept_span dropped = of_kind.add(finished.time.length(), std::move(kept));
  if (dropped.kind != nullptr) span_bytes_ -= dropped.weight();
}

void timeline::finish(std::span<const explanation> requests) {
  for (const explanation& request : requests) {
    list_path(*request.root, spans);
    spans.insert(spans.end(), request.meanwhile.begin(), request.meanwhile.end());
  }
  const auto named = static_cast<std::ptrdiff_t>(spans.size());
  for (largest<kept_span>& of_kind : longest_)
    std::ranges::move(of_kind.take(), std::back_inserter(spans));
  std::ranges::stable_sort(spans.begin() + named, spans.end(), std::greater{},
                           [](const span& next) { return next.time.length(); });
  std::set<std::uint64_t> seen;
  std::erase_if(spans, [&](const span& next) { return !seen.insert(next.serial).second; });
  // What ran meanwhile may be on a thread that is not among the foremost.
  for (const span& next : spans) {
    if (threads.size() < most_threads) threads.try_emplace(next.thread);
  }
  std::erase_if(spans, [&](const span& next) { return !threads.contains(next.thread); });
}

}  // namespace evtrace::inline v1::analysis
