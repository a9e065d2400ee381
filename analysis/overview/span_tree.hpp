#pragma once

#include "analysis/overview/stack_tree.hpp"
#include "analysis/spans/covered_time.hpp"
#include "analysis/spans/span_tracker.hpp"

namespace evtrace::inline v1::analysis {

/// The own time of the selected spans, by the path of the selected spans that each began in.
class span_tree {
 public:
  explicit span_tree(std::span<const etl::trace_file> files)
      : tracker_{files, span_tracker::starts::forgotten,
                 [this](const span& finished, span_ends) { add(finished); }} {}

  void add(const decoded_event& event, selection selected) {
    const span* const begun = tracker_.add(event, selected);
    if (begun == nullptr) return;
    std::size_t node = 0;
    if (const auto owner = open_.find(begun->owner); owner != open_.end()) {
      owner->second.children.child_begins(begun->time.start);
      node = owner->second.node;
    }
    if (begun->selected && !paths.descend(node, begun->kind->label())) ++paths.cut_short;
    open_[begun->serial] = {.node = node, .is_in_path = begun->selected};
  }

  void finish() { tracker_.finish(); }

  stack_tree paths;
  std::uint64_t untimed = 0;

 private:
  struct open_path {
    std::size_t node = 0;
    bool is_in_path = false;  ///< If not, the node is that of the spans around it.
    covered_time children{};
  };

  void add(const span& finished) {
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

  std::unordered_map<std::uint64_t, open_path> open_;  ///< By serial.
  span_tracker tracker_;
};

}  // namespace evtrace::inline v1::analysis
