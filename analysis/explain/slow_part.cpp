#include "analysis/explain/slow_part.hpp"

namespace evtrace::inline v1::analysis {
namespace {

/// How much of `within` none of its children covers.
nanoseconds uncovered(const span_node& node, const interval& within) {
  nanoseconds left = within.length();
  nanoseconds covered_until = within.start;
  for (const auto& child : node.children) {
    left -= child->time.overlap({covered_until, within.end});
    covered_until = std::max(covered_until, child->time.end);
  }
  return left;
}

void find_own_times(span_node& node) {
  bool is_known = node.state == span_state::whole && node.kind != nullptr;
  nanoseconds own = uncovered(node, node.time);
  for (const auto& child : node.children) {
    find_own_times(*child);
    is_known = is_known && (child->ran_throughout() || child->time.start >= node.time.end);
  }
  if (node.children_left_out != 0) {
    node.time_left_out =
        std::max<nanoseconds>(0, own - (node.time.length() - node.covered.total()));
    own -= node.time_left_out;
  }
  if (is_known) node.own_time = std::max<nanoseconds>(own, 0);
}

/// A span on the path, and the stretches in which the request waited for it and for no child.
struct path_step {
  const span_node* node;
  nanoseconds own = 0;
  interval longest{};
  interval hull{};

  void add(const interval& stretch) {
    if (stretch.length() <= 0) return;
    hull = {stretch.start, own == 0 ? stretch.end : hull.end};
    own += stretch.length();
    if (stretch.length() > longest.length()) longest = stretch;
  }
};

/// One that goes on long after its parent was not waited for.
bool was_awaited(const span_node& child, const span_node& parent) {
  return child.ran_throughout() && child.time.end - parent.time.end <= child.time.length() / 10;
}

/// From the end backwards, the path leads into whichever child ended last.
void follow_path(span_node& node, const interval& within, nanoseconds least_marked,
                 std::vector<path_step>& steps) {
  node.time_on_path = within.length();
  node.is_critical = within.length() >= least_marked;
  std::vector<span_node*> by_end;
  for (const auto& child : node.children) {
    if (was_awaited(*child, node)) by_end.push_back(child.get());
  }
  std::ranges::stable_sort(by_end, std::greater{}, [](auto* child) { return child->time.end; });
  path_step step{&node};
  nanoseconds reached = within.end;
  for (span_node* const child : by_end) {
    const interval part{std::max(child->time.start, within.start),
                        std::min(child->time.end, reached)};
    if (part.length() <= 0) continue;
    step.add({part.end, reached});
    follow_path(*child, part, least_marked, steps);
    reached = part.start;
  }
  step.add({within.start, reached});
  step.own = std::max<nanoseconds>(0, step.own - node.time_left_out);
  steps.push_back(step);
}

/// For how long the request waited for it beyond the usual. One that its parent seldom has at all
/// counts whole.
nanoseconds excess_of(const span_node& node, std::span<const kind_baseline> baselines) {
  if (node.kind == nullptr) return 0;
  const kind_baseline& baseline = baselines[node.kind->index];
  const bool is_extra = node.above != nullptr && node.above->kind != nullptr &&
                        baseline.count * 2 < baselines[node.above->kind->index].count;
  return std::clamp<nanoseconds>(node.time.length() - (is_extra ? 0 : baseline.median), 0,
                                 node.time_on_path);
}

nanoseconds own_excess(const path_step& step, std::span<const kind_baseline> baselines) {
  nanoseconds left = excess_of(*step.node, baselines);
  for (const auto& child : step.node->children) left -= excess_of(*child, baselines);
  return std::min(left, step.own);
}

/// Events may show that most of the stretch passed between two of them.
interval narrowed_by_events(const span_node& node, const interval& stretch) {
  nanoseconds previous = stretch.start;
  const auto is_most = [&](nanoseconds until) { return until - previous > stretch.length() / 2; };
  if (node.events_left_out != 0) return stretch;
  for (const timed_event& inside : node.events) {
    if (inside.time <= stretch.start || inside.time >= stretch.end) continue;
    if (is_most(inside.time)) return {previous, inside.time};
    previous = inside.time;
  }
  return is_most(stretch.end) ? interval{previous, stretch.end} : stretch;
}

}  // namespace

void find_slow_part(explanation& result, std::span<const kind_baseline> baselines) {
  span_node& root = *result.root;
  find_own_times(root);
  std::vector<path_step> steps;
  follow_path(root, root.time, root.time.length() / 20, steps);
  const auto excess = [&](const path_step& step) { return own_excess(step, baselines); };
  const path_step* slow = &*std::ranges::max_element(steps, {}, excess);
  if (excess(*slow) <= root.time.length() / 10)
    slow = &*std::ranges::max_element(steps, {}, &path_step::own);
  result.slow_span = slow->own != 0 ? slow->node : &root;
  result.slow_part =
      slow->own == 0
          ? root.time
          : narrowed_by_events(*slow->node,
                               slow->longest.length() > slow->own / 2 ? slow->longest : slow->hull);
  result.slow_part_uncovered = std::max<nanoseconds>(
      0, uncovered(*result.slow_span, result.slow_part) - result.slow_span->time_left_out);
}

}  // namespace evtrace::inline v1::analysis
