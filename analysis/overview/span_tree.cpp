#include "analysis/overview/span_tree.hpp"

#include "analysis/spans/clock_skew.hpp"

namespace evtrace::inline v1::analysis {

void span_tree::finish() {
  link_across_clocks();
  replay(align_clocks());
}

void span_tree::begin(const span& begun, bool is_selected) {
  std::size_t node = 0;
  if (const auto owner = open_.find(begun.owner); owner != open_.end()) {
    owner->second.children.child_begins(begun.time.start);
    node = owner->second.node;
  }
  if (is_selected && !paths.descend(node, begun.kind->label())) ++paths.cut_short;
  open_[begun.serial] = {.node = node, .is_in_path = is_selected};
}

void span_tree::end(const span& finished) {
  if (finished.selected && !finished.duration()) ++untimed;
  if (std::size_t node = 0;
      finished.is_one_event && finished.selected && paths.descend(node, finished.kind->label()))
    paths.nodes[node].own += static_cast<std::uint64_t>(finished.time.length());
  const auto own = open_.extract(finished.serial);
  if (!own) return;
  if (const auto owner = open_.find(finished.owner); owner != open_.end())
    owner->second.children.child_ends(finished.time.end);
  covered_time& children = own.mapped().children;
  children.parent_ends(finished.time.end);
  if (finished.selected && finished.duration()) {
    // A filter may select a span by its Stop alone.
    if (!own.mapped().is_in_path && !paths.descend(own.mapped().node, finished.kind->label()))
      ++paths.cut_short;
    paths.nodes[own.mapped().node].own += static_cast<std::uint64_t>(
        std::max<nanoseconds>(0, finished.time.length() - children.total()));
  }
}

void span_tree::link_across_clocks() {
  std::ranges::sort(held_, {}, &span::activity);
  for (span& child : held_) {
    if (child.parent == guid{}) continue;
    const auto parent = std::ranges::lower_bound(held_, child.parent, {}, &span::activity);
    if (parent != held_.end() && parent->activity == child.parent && parent->has_own_activity &&
        parent->clock != child.clock && !parent->was_never_open())
      child.owner = parent->serial;
  }
}

std::pmr::vector<std::size_t> span_tree::align_clocks() {
  std::ranges::sort(held_, {}, [](const span& next) { return std::pair{next.owner, next.serial}; });
  std::pmr::vector<std::size_t> order{&memory_};
  std::vector<bool> is_placed(held_.size());
  // The roots come first. A later span is still unplaced only if damage has made a circle.
  for (std::size_t root = 0; root < held_.size(); ++root) {
    if (is_placed[root]) continue;
    is_placed[root] = true;
    order.push_back(root);
    for (std::size_t next = order.size() - 1; next < order.size(); ++next) {
      const span& parent = held_[order[next]];
      for (span& child : std::ranges::equal_range(held_, parent.serial, {}, &span::owner)) {
        const auto index = static_cast<std::size_t>(&child - held_.data());
        if (is_placed[index]) continue;
        is_placed[index] = true;
        move_by(child, shift_for(child, parent));
        if (child.shift != 0 && child.clock != parent.clock && child.selected) ++shifted;
        order.push_back(index);
      }
    }
  }
  return order;
}

void span_tree::replay(std::span<const std::size_t> parents_first) {
  // By time, then the beginnings before the ends, and then the parents first.
  std::pmr::vector<std::tuple<nanoseconds, bool, std::size_t>> edges{&memory_};
  edges.reserve(2 * parents_first.size());
  for (std::size_t rank = 0; rank < parents_first.size(); ++rank) {
    const span& next = held_[parents_first[rank]];
    if (!next.was_never_open()) edges.emplace_back(next.time.start, false, rank);
    edges.emplace_back(next.time.end, true, rank);
  }
  std::ranges::sort(edges);
  for (const auto& [time, is_end, rank] : edges) {
    const span& next = held_[parents_first[rank]];
    is_end ? end(next) : begin(next, next.selected);
  }
}

}  // namespace evtrace::inline v1::analysis
