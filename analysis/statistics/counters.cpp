#include "analysis/statistics/counters.hpp"

namespace evtrace::inline v1::analysis {

std::optional<counter_sample> counter_table::sample_of(const decode::decoded_event& event,
                                                       const decode::field_value& value,
                                                       thread_id writer) {
  const double number = decode::number_of(value);
  writer.thread = 0;
  if (const auto known = by_schema_.find({writer, event.schema}); known != by_schema_.end())
    return counter_sample{known->second, number};
  const std::tuple name{writer, event.provider(), event.name_label()};
  auto named = by_name_.find(name);
  if (named == by_name_.end()) {
    has_left_out_some = all.size() == most_counters;
    if (has_left_out_some) return std::nullopt;
    all.push_back({all.size(), event.provider_label(), event.name_label(), value.field->notes.unit,
                   writer.process, writer.recording});
    named = by_name_.emplace(name, &all.back()).first;
  }
  by_schema_[{writer, event.schema}] = named->second;
  return counter_sample{named->second, number};
}

}  // namespace evtrace::inline v1::analysis
