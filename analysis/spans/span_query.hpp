#pragma once

#include <deque>
#include <set>

#include "analysis/spans/span.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::analysis {

/// A pattern for a span's name or for Provider/Name. An empty one takes all.
class kind_pattern {
 public:
  explicit kind_pattern(std::string pattern) : pattern_{std::move(pattern)} {}

  bool matches(const span_kind& kind);

  /// Throws, with the nearest names, unless it matches one of them.
  void require_among(const std::deque<span_kind>& kinds);

 private:
  std::string pattern_;
  std::vector<std::optional<bool>> verdicts_;  ///< By the kind's index.
};

struct field_condition {
  std::string path;  ///< With dots for the members of structs.
  std::string value;
};

struct span_criteria {
  std::string name{};
  std::optional<nanoseconds> slower_than{};
  std::vector<field_condition> fields{};
};

/// Picks among the spans that the filters have selected.
class span_query {
 public:
  explicit span_query(span_criteria wanted);

  bool passes(const span& found, span_ends ends);

  /// After the last span. Throws, with the nearest names, if none had the name or one of the
  /// fields.
  void require_known_names(const std::deque<span_kind>& kinds);

 private:
  bool holds(std::size_t condition, const decode::decoded_event& edge);
  void note_names(const decode::decoded_event& edge);

  span_criteria wanted_;
  kind_pattern name_;
  std::vector<bool> field_exists_;
  std::set<std::size_t> noted_schemas_;
  std::vector<std::string> field_names_;
  decode::decoded_event start_;
  decode::value_formatter values_;
};

}  // namespace evtrace::inline v1::analysis
