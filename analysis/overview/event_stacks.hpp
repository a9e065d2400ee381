#pragma once

#include "analysis/overview/stack_tree.hpp"
#include "analysis/statistics/cpu_usage.hpp"

namespace evtrace::inline v1::analysis {

/// The stacks of CPU samples, under their processes. Where there are none, those of all other
/// events, under their names: one graph of both would show neither time nor counts.
class event_stacks {
 public:
  void add(const decoded_event& event) {
    if (event.stack.empty() || event.record->is_idle) return;
    const bool is_sample = is_busy_sample(event);
    if (is_sample && !std::exchange(are_samples, true)) paths = {};
    if (is_sample != are_samples) return;
    paths.add(is_sample ? process_label(event.header().process_id, event.process_name())
                        : event.provider_label() + "/" + event.name_label(),
              event.stack);
  }

  stack_tree paths;
  bool are_samples = false;
};

}  // namespace evtrace::inline v1::analysis
