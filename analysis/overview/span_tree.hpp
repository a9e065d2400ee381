#pragma once

#include <unordered_map>

#include "analysis/overview/stack_tree.hpp"
#include "analysis/spans/covered_time.hpp"
#include "analysis/vocabulary.hpp"

namespace evtrace::inline v1::analysis {

/// The own time of the selected spans, by the path of the selected spans that each began in.
class span_tree final : public event_consumer<span_tree> {
 public:
  explicit span_tree(const span_tracker& tracker)
      : event_consumer{{.owners = true}},
        has_several_clocks_{tracker.sources().has_several_clocks()} {}

  void on_event(const event& next) final {
    if (next.step == span_step::begins && !has_several_clocks_)
      begin(*next.span, next.selected.matches);
  }
  void on_span(const decode::tracked_span& ended) final {
    has_several_clocks_ ? held_.push_back(ended) : end(ended);
  }
  void finish() override;

  stack_tree paths;
  std::uint64_t untimed = 0;
  std::uint64_t shifted = 0;  ///< Spans that were moved into a parent on another clock.

 private:
  struct open_path {
    std::size_t node = 0;
    bool is_in_path = false;  ///< If not, the node is that of the spans around it.
    covered_time children{};
  };

  void begin(const span& begun, bool is_selected);
  void end(const span& finished);
  void link_across_clocks();
  /// Returns the indices of `held_`, with each parent before its children.
  std::pmr::vector<std::size_t> align_clocks();
  void replay(std::span<const std::size_t> parents_first);

  bool has_several_clocks_;
  std::unordered_map<std::uint64_t, open_path> open_;  ///< By serial.
  spilling_memory memory_;
  /// With several clocks a child may come long before or after its parent, so all wait here.
  std::pmr::vector<span> held_{&memory_};
};

}  // namespace evtrace::inline v1::analysis
