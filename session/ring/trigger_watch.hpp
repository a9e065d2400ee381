#pragma once

#include <unordered_map>

#include "session/collector.hpp"
#include "session/ring/trigger.hpp"

namespace evtrace::inline v1::collect {

/// Whether events of this type can set the trigger off.
bool concerns(const trigger& candidate, const event_type& type);

/// What has set a trigger off.
struct incident {
  const trigger& which;
  std::uint64_t time;
  std::uint32_t process;
  guid activity;
  bool is_left_out;                   ///< By sampling.
  const open_span_list::entry* span;  ///< That it starts, stops or is too slow.
  /// It is called only if needed, since errors come in storms.
  std::function<std::string()> describe;
};

/// Looks at what a collector records, and tells when a trigger is set off.
class trigger_watch {
 public:
  trigger_watch(std::vector<trigger> triggers, std::function<void(const incident&)> set_off)
      : triggers_{std::move(triggers)}, set_off_{std::move(set_off)} {}

  void see(const seen_event& seen) {
    if (seen.event.type->unheeded_for != UINT64_MAX) look_at(seen);
  }

  void see(const process_ending& ending, std::uint64_t time) const;

  /// For the spans that have not ended yet.
  void see_time(std::uint64_t time, const open_span_list& open);

  /// Before some types are destroyed.
  void forget_types() { by_type_.clear(); }

 private:
  void look_at(const seen_event& seen);
  const std::vector<const trigger*>& triggers_of(const event_type& type);
  void check_age(open_span_list::entry& span, std::uint64_t time, bool has_ended);

  std::vector<trigger> triggers_;
  std::function<void(const incident&)> set_off_;
  std::unordered_map<const event_type*, std::vector<const trigger*>> by_type_;
  std::uint64_t shortest_bound_ = UINT64_MAX;  ///< Of the triggers that some span has concerned.
  std::uint64_t next_look_ = 0;
};

}  // namespace evtrace::inline v1::collect
