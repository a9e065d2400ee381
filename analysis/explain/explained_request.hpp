#pragma once

#include "analysis/explain/explainer.hpp"
#include "analysis/explain/shortcut.hpp"

namespace evtrace::inline v1::analysis {

/// The slowest of the selected spans that have this name, or else those of an activity.
struct request_choice {
  std::string slowest{};
  guid activity{};
  std::optional<std::uint64_t> family{};  ///< Of a W3C trace, in place of the activity.
};

/// Reads a trace twice: to choose one request and learn what is usual, and to explain it.
class explained_request {
 public:
  /// Throws if there is no such request.
  explained_request(std::span<const etl::trace_file> files, const trace_reading& read,
                    const request_choice& wanted);

  [[nodiscard]] const explanation& result() const { return result_; }
  [[nodiscard]] const trace_clock& clock() const { return second_->clock(); }

  /// A Start with that name which had been open for longer, but may never have had a Stop.
  std::optional<span> open_for_longer;

 private:
  span choose_slowest(std::span<const etl::trace_file> files, const trace_reading& read,
                      const std::string& name);
  span choose_activity(std::span<const etl::trace_file> files, const trace_reading& read,
                       const request_choice& wanted);

  trace_norms norms_;
  shortcut shortcut_;
  std::optional<span_tracker> first_;
  std::optional<span_tracker> second_;
  explanation result_;
};

}  // namespace evtrace::inline v1::analysis
