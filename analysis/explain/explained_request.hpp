#pragma once

#include "analysis/explain/explainer.hpp"

namespace evtrace::inline v1::analysis {

/// The slowest of the selected spans that have this name, or else those of an activity.
struct request_choice {
  std::string slowest{};
  guid activity{};
  std::optional<std::uint64_t> family{};  ///< Of a W3C trace, in place of the activity.
};

/// Reads a trace, chooses one request in it, and explains that.
class explained_request {
 public:
  /// Throws if there is no such request.
  explained_request(trace_reading& reading, const request_choice& wanted);

  [[nodiscard]] const explanation& result() const { return result_; }
  [[nodiscard]] const trace_clock& clock() const { return clock_; }

  /// A Start with that name which had been open for longer, but may never have had a Stop.
  std::optional<span> open_for_longer;

 private:
  trace_clock clock_;
  trace_baseline usual_;
  explanation result_;
};

}  // namespace evtrace::inline v1::analysis
