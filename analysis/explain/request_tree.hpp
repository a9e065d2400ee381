#pragma once

#include <map>

#include "analysis/explain/explanation.hpp"
#include "analysis/vocabulary.hpp"

namespace evtrace::inline v1::analysis {

/// Gathers a span with all that happened in it. It is given the events in their order.
class request_tree {
 public:
  static constexpr std::size_t max_depth = 100;

  /// Beyond `budget` bytes only the long spans and the warnings are kept, and beyond twice that
  /// nothing.
  request_tree(const span& root, std::size_t budget, event_loader& loader);

  void began(const span& begun);
  void ended(const span& finished);
  /// `owner` is the serial of the span around it, or 0.
  void add(const indexed_event& inside, std::uint64_t owner, const guid& activity);

  [[nodiscard]] bool has_open_spans() const { return !open_.empty(); }
  /// Whether it might take such an event though none of its spans is open.
  [[nodiscard]] bool may_take(const indexing::event_context& stray) const;
  /// Whether that span is part of the request, also if the tree had no room for it.
  [[nodiscard]] bool has_taken(std::uint64_t serial) const {
    return serial < taken_.size() && taken_[serial];
  }

  std::unique_ptr<span_node> finish();

 private:
  [[nodiscard]] span_node* node_for(std::uint64_t owner, const guid& activity) const;
  span_node& open_in(span_node& owner, const span& begun);
  void note_as_open(span_node& node);
  void leave_out(span_node& node);
  void adopt_early_spans();

  std::unique_ptr<span_node> root_;
  /// Holds spans of the root's family that began before their parents, by another machine's clock.
  span_node early_;
  event_loader& loader_;
  std::vector<bool> taken_;                                    ///< By serial.
  boost::unordered_flat_map<std::uint64_t, span_node*> open_;  ///< By serial.
  std::map<guid, span_node*> by_activity_;
  std::size_t budget_;
  std::size_t used_ = 0;
};

}  // namespace evtrace::inline v1::analysis
