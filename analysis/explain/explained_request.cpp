#include "analysis/explain/explained_request.hpp"

#include <evtrace/detail/spans/activity_ids.hpp>

#include "analysis/event_sorts.hpp"
#include "analysis/spans/kind_pattern.hpp"
#include "decoder/events/span_edges.hpp"
#include "support/fail.hpp"
#include "support/nearest_names.hpp"

namespace evtrace::inline v1::analysis {
namespace {

constexpr std::size_t tree_budget = 16 << 20;

void keep_longer(std::optional<span>& longest, const span& next) {
  if (!longest || next.time.length() > longest->time.length()) longest = next;
}

}  // namespace

explained_request::explained_request(std::span<const etl::trace_file> files,
                                     const trace_reading& read, const request_choice& wanted) {
  const span chosen = wanted.slowest.empty() ? choose_activity(files, read, wanted)
                                             : choose_slowest(files, read, wanted.slowest);
  explainer requests{norms_, {&chosen, 1}, 2 * trace_clock::farthest, tree_budget};
  second_.emplace(files, span_tracker::starts::kept,
                  [&](const span& finished, span_ends ends) { requests.ended(finished, ends); });
  second_->number_kinds_as(*first_);
  shortcut_.aim_at(chosen);
  read([&](const decoded_event& event, selection /*selected*/) {
    if (decode::edge_of(event) != model::scope_edge::none &&
        shortcut_.passes_by(event, *second_, requests.first_tree()))
      return second_->pass_by(event);
    requests.add(event, second_->add(event), *second_);
  });
  second_->finish();
  result_ = std::move(requests.finish(*second_).front());
}

span explained_request::choose_slowest(std::span<const etl::trace_file> files,
                                       const trace_reading& read, const std::string& name) {
  kind_pattern pattern{name};
  std::optional<span> ranked;
  std::optional<span> open;
  std::optional<span> broken;
  first_.emplace(files, span_tracker::starts::forgotten, [&](const span& finished, span_ends) {
    norms_.spans.add(finished);
    if (!finished.selected || !pattern.matches(*finished.kind)) return;
    keep_longer(finished.is_ranked()        ? ranked
                : finished.ran_throughout() ? open
                                            : broken,
                finished);
  });
  read([&](const decoded_event& event, selection selected) {
    first_->add(event, selected);
    norms_.add(event, *first_);
    shortcut_.note(*first_);
  });
  first_->finish();
  pattern.require_among(first_->kinds());
  if (!ranked && !open && !broken) fail("no span named '{}' passes the filters", name);
  if (ranked && open && open->time.length() > ranked->time.length()) open_for_longer = open;
  return ranked ? *ranked : open ? *open : *broken;
}

span explained_request::choose_activity(std::span<const etl::trace_file> files,
                                        const trace_reading& read, const request_choice& wanted) {
  const auto is_wanted = [&](const guid& activity) {
    return activity != guid{} && (wanted.family ? detail::family_of(activity) == *wanted.family
                                                : activity == wanted.activity);
  };
  std::optional<span> outermost;
  std::optional<span> extent;  // Of all that is in the activity, or names it as its parent.
  const auto extend = [&](const interval& time, const thread_id& thread, const guid& activity) {
    if (!extent) extent = span{.time = time, .thread = thread, .activity = activity};
    extent->time = {std::min(extent->time.start, time.start), std::max(extent->time.end, time.end)};
  };
  first_.emplace(files, span_tracker::starts::forgotten, [&](const span& finished, span_ends) {
    norms_.spans.add(finished);
    if (is_wanted(finished.parent)) extend(finished.time, finished.thread, finished.parent);
    if (!is_wanted(finished.activity)) return;
    extend(finished.time, finished.thread, finished.activity);
    // By another machine's clock a child may be the earlier.
    const auto order = [&](const span& next) {
      return std::pair{is_wanted(next.parent), next.serial};
    };
    if (!outermost || order(finished) < order(*outermost)) outermost = finished;
  });
  read([&](const decoded_event& event, selection /*selected*/) {
    first_->add(event);
    norms_.add(event, *first_);
    shortcut_.note(*first_);
    if (const guid& activity = event.header().activity; is_wanted(activity) && is_of_program(event))
      extend({first_->now(), first_->now()}, first_->thread_of(event), activity);
  });
  first_->finish();
  if (!extent)
    throw unknown_name{
        "no event is in that activity; `evtrace spans` lists the activities of spans"};
  if (!outermost) return *extent;
  const bool holds_all =
      outermost->time.start == extent->time.start && outermost->time.end == extent->time.end;
  if (outermost->has_own_activity || holds_all) {
    outermost->has_own_activity = true;
    return *outermost;
  }
  extent->activity = outermost->activity;
  return *extent;
}

}  // namespace evtrace::inline v1::analysis
