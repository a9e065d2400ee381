#pragma once

#include "analysis/overview/stack_tree.hpp"
#include "analysis/statistics/cpu_usage.hpp"
#include "decoder/symbols/symbolizer.hpp"

namespace evtrace::inline v1::analysis {

/// The stacks of CPU samples, under their processes. Where there are none, those of all other
/// events, under their names: one graph of both would show neither time nor counts.
class event_stacks {
 public:
  void add(const event& next) {
    if (next.extras->stack.empty() || next.extras->is_idle) return;
    const bool is_sample = is_busy_sample(next);
    if (is_sample && !are_samples) {
      are_samples = true;
      paths_ = {};
      pending_.clear();
      places_.clear();
    }
    if (is_sample != are_samples) return;
    const void* const first_step = is_sample ? static_cast<const void*>(next.writer) : next.type;
    const auto [place, is_new] =
        places_.try_emplace({first_step, next.extras->stack.data()}, pending_.size());
    if (is_new)
      pending_.push_back({next.type, next.writer, next.extras->stack, next.extras->symbols});
    ++pending_[place->second].events;
    if (pending_.size() == max_pending) paths();
  }

  const stack_tree& paths() {
    for (const tally& next : std::exchange(pending_, {})) {
      const auto frames = next.symbols->frames_of(next.stack);
      if (frames->empty()) continue;
      paths_.add(are_samples ? process_label(next.writer->process, next.writer->process_name)
                             : next.type->provider_label + "/" + next.type->name_label,
                 *frames, next.events);
    }
    places_.clear();
    return paths_;
  }

  bool are_samples = false;

 private:
  static constexpr std::size_t max_pending = 1 << 16;

  /// Equal stacks are counted first, so that each is named and followed only once.
  struct tally {
    const event_type* type;
    const decode::event_writer* writer;
    decode::call_stack stack;
    decode::symbolizer* symbols;
    std::uint64_t events = 0;
  };

  std::vector<tally> pending_;
  boost::unordered_flat_map<std::pair<const void*, const void*>, std::size_t> places_;
  stack_tree paths_;
};

}  // namespace evtrace::inline v1::analysis
