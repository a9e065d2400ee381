#pragma once

#include "analysis/explain/explanation.hpp"

namespace evtrace::inline v1::views {

/// A line of a request's tree: a span, an event, or else a run of those that are not shown.
struct tree_row {
  std::size_t depth = 0;
  const analysis::span_node* span = nullptr;
  const analysis::timed_event* event = nullptr;
  std::uint64_t spans_skipped = 0;
  std::uint64_t events_skipped = 0;

  [[nodiscard]] std::string skipped_text() const;
};

/// All of a small tree. Of a large one, about `most`: the path that took the time, the warnings,
/// and the longest of the rest.
std::vector<tree_row> rows_of(const analysis::explanation& request, std::size_t most);

}  // namespace evtrace::inline v1::views
