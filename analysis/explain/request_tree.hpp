#pragma once

#include <map>
#include <unordered_map>

#include "analysis/explain/explanation.hpp"
#include "analysis/spans/span_tracker.hpp"

namespace evtrace::inline v1::analysis {

/// Gathers a span with all that happened in it, as a tracker goes through the trace.
class request_tree {
 public:
  static constexpr std::size_t deepest = 100;

  /// `root` is from an earlier reading. Beyond `budget` bytes only the long spans and the warnings
  /// are kept, and beyond twice that nothing.
  request_tree(const span& root, std::size_t budget);

  void began(const span& begun, const span_tracker& tracker);
  /// False if it is neither in the tree nor around it.
  bool ended(const span& finished, span_ends ends);
  void add(const decoded_event& event, const span_tracker& tracker);

  /// Whether a span that this Start or Stop belongs to might be in the tree.
  [[nodiscard]] bool may_take(const decoded_event& edge) const {
    return !open_.empty() || by_activity_.contains(edge.header().activity) ||
           by_activity_.contains(edge.related_activity().value_or(guid{}));
  }

  [[nodiscard]] bool has_open_spans() const { return !open_.empty(); }

  /// After the tracker has finished.
  void move_into(explanation& result);

 private:
  [[nodiscard]] span_node* node_for(std::uint64_t owner, const guid& activity) const;
  span_node& open_in(span_node& owner, const span& begun);
  void leave_out(span_node& node);
  void adopt_early_spans();

  std::unique_ptr<span_node> root_;
  /// Holds spans of the root's family that began before their parents, by another machine's clock.
  span_node early_;
  std::vector<kept_span> ancestors_;
  std::unordered_map<std::uint64_t, span_node*> open_;  ///< By serial.
  std::map<guid, span_node*> by_activity_;
  std::size_t budget_;
  std::size_t used_ = 0;
};

}  // namespace evtrace::inline v1::analysis
