#pragma once

#include <map>

#include "session/drain/process_watch.hpp"
#include "session/ring/trigger.hpp"
#include "writer/encode/open_span_list.hpp"

namespace evtrace::inline v1::collect {

/// Whether events of this type can set the trigger off.
bool concerns(const trigger& candidate, const event_type& type);

/// Looks at what a collector records, and tells when a trigger is set off.
class trigger_watch {
 public:
  /// The description is made only if it is asked for, since errors come in storms.
  using alarm = std::function<void(const trigger&, std::uint64_t time,
                                   const std::function<std::string()>& describe)>;

  trigger_watch(std::vector<trigger> triggers, alarm set_off)
      : triggers_{std::move(triggers)}, set_off_{std::move(set_off)} {}

  [[nodiscard]] bool needs_events() const;
  void see(const writer_context& writer, const event_type& type, std::uint64_t time);
  void see(const process_ending& ending, std::uint64_t time) const;
  /// For the spans that have not ended yet.
  void see_time(std::uint64_t time);

 private:
  const std::vector<const trigger*>& triggers_of(const event_type& type);
  /// Returns whether a trigger has a higher bound still. The span's note is the age that it had at
  /// the check before.
  bool check_age(open_span_list::entry& span, std::uint64_t time, bool has_ended);

  std::vector<trigger> triggers_;
  alarm set_off_;
  std::unordered_map<const event_type*, std::vector<const trigger*>> by_type_;
  open_span_list open_;
  std::uint64_t next_look_ = 0;
};

}  // namespace evtrace::inline v1::collect
