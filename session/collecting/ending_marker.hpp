#pragma once

#include <deque>

#include "session/collecting/trace_output.hpp"

namespace evtrace::inline v1::collect {

/// Writes the records that say how processes have ended, and gives up the spans that those left
/// open.
class ending_marker {
 public:
  ending_marker(trace_output& output, open_span_list& spans, const collector_hooks& hooks)
      : output_{output}, spans_{spans}, hooks_{hooks} {}

  /// When it returns, the records of the abnormal ones are safe.
  void mark(const process_endings& endings);

 private:
  void mark_exits(std::span<const std::uint32_t> processes);
  void forget_spans_of(std::uint32_t process);

  trace_output& output_;
  open_span_list& spans_;
  const collector_hooks& hooks_;
  std::deque<std::pair<std::uint32_t, std::uint64_t>> unmarked_exits_;  ///< Processes and times.
};

}  // namespace evtrace::inline v1::collect
