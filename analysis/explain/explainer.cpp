#include "analysis/explain/explainer.hpp"

#include <cmath>

#include "analysis/event_sorts.hpp"
#include "analysis/explain/slow_part.hpp"
#include "decoder/events/span_edges.hpp"

namespace evtrace::inline v1::analysis {
namespace {

constexpr std::size_t most_losses = 10;
constexpr std::size_t most_unusual_counters = 10;

std::vector<kind_norm> norms_by_kind(const statistics_by_kind& spans) {
  std::vector<kind_norm> norms;
  for (const kind_statistics& kind : spans.all) {
    const distribution& times = kind.durations;
    norms.push_back({times.count, static_cast<nanoseconds>(times.median()), times.sum});
  }
  return norms;
}

/// In multiples of the median or of the usual spread, whichever is more. 0 among the middle 80%.
double distance_from_usual(double value, const distribution& values) {
  if (value >= values.percentile(10) && value <= values.percentile(90)) return 0;
  const double median = values.median();
  // A flood of values makes up much of its own spread.
  const double as_peak = median > 0 && value >= values.percentile(99) ? value / (4 * median) : 0;
  const double spread = 4 * (values.percentile(75) - values.percentile(25));
  const double unit = std::max(spread, std::abs(median) * (value < median ? 0.5 : 1));
  return std::max(as_peak, unit > 0 ? std::abs(value - median) / unit : 2);
}

/// Where the spans of a request were recorded.
struct request_sources {
  std::set<std::uint32_t> recordings;
  std::map<std::uint32_t, const span_node*> shifted;  ///< By clock.

  void add(const span_node& node) {
    recordings.insert(node.thread.recording);
    if (node.shift != 0 && node.clock != node.above->clock) {
      const span_node*& longest = shifted.try_emplace(node.clock, &node).first->second;
      if (node.time_on_path > longest->time_on_path) longest = &node;
    }
    for (const auto& child : node.children) add(*child);
  }
};

}  // namespace

explainer::explainer(trace_norms& norms, std::span<const span> chosen, nanoseconds margin,
                     std::size_t budget)
    : norms_{norms}, margin_{margin}, counter_values_(norms.counters.all.size()) {
  for (const span& root : chosen) {
    requests_.push_back({root.time, {root, budget}, bystanders{root.time}});
    waiting_.push_back(&requests_.back());
  }
  std::ranges::sort(waiting_, std::greater{}, [](request* next) { return next->time.start; });
}

void explainer::follow(nanoseconds now) {
  while (!waiting_.empty() && now >= waiting_.back()->time.start - margin_) {
    followed_.push_back(waiting_.back());
    waiting_.pop_back();
  }
  const auto is_over = [&](const request* next) {
    return now > next->time.end + margin_ && !next->tree.has_open_spans();
  };
  if (std::ranges::none_of(followed_, is_over)) return;
  std::ranges::copy_if(followed_, std::back_inserter(over_), is_over);
  std::erase_if(followed_, is_over);
  for (const request* next : over_) over_until_ = std::max(over_until_, next->time.end);
}

void explainer::add(const decoded_event& event, const span* begun, const span_tracker& tracker) {
  const nanoseconds now = tracker.now();
  follow(now);
  for (request* const next : followed_) {
    if (next->has_begun || now < next->time.start) continue;
    next->has_begun = true;
    for (std::size_t i = 0; i < counter_values_.size(); ++i) {
      if (const auto held = counter_values_[i]) next->counter_ranges[i] = {*held, *held};
    }
  }
  if (begun != nullptr) {
    for (request* const next : followed_) next->tree.began(*begun, tracker);
  } else if (!is_of_program(event)) {
    add_loss(event, tracker);
  } else if (decode::edge_of(event) == model::scope_edge::none) {
    if (const auto sample = norms_.counters.sample_of(event, tracker.thread_of(event)))
      add_sample(*sample, now);
    for (request* const next : followed_) next->tree.add(event, tracker);
  }
}

void explainer::add_loss(const decoded_event& record, const span_tracker& tracker) {
  const bool is_loss = is_record(record, model::session_event::events_lost);
  const bool is_death = is_record(record, model::session_event::process_ended);
  if (!is_loss && !is_death) return;
  const interval time{tracker.now(),
                      is_loss ? tracker.clock().of(end_of_loss(record)) : tracker.now()};
  for (request& next : requests_) {
    if (time.start > next.time.end || time.end < next.time.start) continue;
    std::vector<timed_event>& losses = next.losses[tracker.thread_of(record).recording];
    if (losses.size() < most_losses)
      losses.push_back({time.start, std::make_shared<decode::kept_event>(record)});
  }
}

void explainer::add_sample(const counter_sample& sample, nanoseconds now) {
  counter_values_.resize(std::max(counter_values_.size(), sample.of->index + 1));
  counter_values_[sample.of->index] = sample.value;
  for (request* const next : followed_) {
    // A queue's length is often written only when it moves again.
    if (!next->has_begun || now > next->time.end + next->time.length() / 10) continue;
    auto& [least, most] =
        next->counter_ranges.try_emplace(sample.of->index, sample.value, sample.value)
            .first->second;
    least = std::min(least, sample.value);
    most = std::max(most, sample.value);
  }
}

void explainer::ended(const span& finished, span_ends ends) {
  const auto tell = [&](request* next) {
    if (!next->tree.ended(finished, ends) && finished.selected) next->others.add(finished, ends);
  };
  // A Stop without a Start comes here before add() has seen its time.
  if (finished.was_never_open()) follow(finished.time.end);
  std::ranges::for_each(followed_, tell);
  if (finished.time.start <= over_until_) std::ranges::for_each(over_, tell);
}

std::vector<unusual_counter> explainer::unusual_counters(
    const request& slow, const std::set<std::uint32_t>& left_out) const {
  std::multimap<double, unusual_counter, std::greater<>> by_distance;
  for (const auto& [index, range] : slow.counter_ranges) {
    const counter& known = norms_.counters.all[index];
    const double below = distance_from_usual(range.first, known.values);
    const double above = distance_from_usual(range.second, known.values);
    if (std::max(below, above) <= 1 || left_out.contains(known.recording)) continue;
    by_distance.insert(
        {std::max(below, above),
         {&known, above >= below ? range.second : range.first, known.values.median()}});
  }
  std::vector<unusual_counter> found;
  for (const auto& [distance, next] : by_distance) {
    if (found.size() < most_unusual_counters) found.push_back(next);
  }
  return found;
}

std::vector<explanation> explainer::finish(const span_tracker& tracker) {
  std::vector<kind_norm> norms = norms_by_kind(norms_.spans);
  norms.resize(tracker.kinds().size());
  std::vector<explanation> results;
  for (request& next : requests_) {
    explanation& result = results.emplace_back();
    next.tree.move_into(result);
    if (result.root->kind != nullptr) result.norm = norms[result.root->kind->index];
    find_slow_part(result, norms);
    request_sources sources;
    sources.add(*result.root);
    for (const auto& [clock, node] : sources.shifted) result.shifted.push_back(node);
    // What seems to coincide with the request by a wrong clock did not.
    std::set<std::uint32_t> misdated;
    for (std::uint32_t recording = 0; recording < tracker.sources().size(); ++recording) {
      if (sources.shifted.contains(tracker.sources().clock_of(recording)))
        misdated.insert(recording);
    }
    result.meanwhile = next.others.rank(result, norms, tracker.recorded_time(), misdated);
    result.counters = unusual_counters(next, misdated);
    for (const auto& [recording, losses] : next.losses) {
      if (sources.recordings.contains(recording))
        result.losses.insert(result.losses.end(), losses.begin(), losses.end());
    }
  }
  return results;
}

}  // namespace evtrace::inline v1::analysis
