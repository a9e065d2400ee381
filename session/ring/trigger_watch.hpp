#pragma once

#include <map>

#include "session/drain/process_watch.hpp"
#include "session/ring/trigger.hpp"
#include "support/open_spans.hpp"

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
  struct type_facts {
    std::vector<const trigger*> triggers;
    std::uint32_t pairing;  ///< A number for its provider and span.
    bool is_timed;          ///< By one of those triggers.
  };

  struct timed_span : span_matching::open_span {
    const event_type* type;
    const type_facts* facts;
    std::uint64_t since;
    guid activity;
    std::uint64_t told_age = 0;  ///< The triggers with a lower bound have been set off.
  };

  const type_facts& facts_of(const event_type& type);
  void follow_span(const writer_context& writer, const event_type& type, const type_facts& facts,
                   std::uint64_t time);
  void check_age(timed_span& span, std::uint64_t time, bool has_ended) const;
  void forget(timed_span& span);

  std::vector<trigger> triggers_;
  alarm set_off_;
  std::unordered_map<const event_type*, type_facts> types_;
  std::map<std::string, std::uint32_t> pairings_;
  span_matching::open_spans open_;
  std::unordered_map<std::uint64_t, timed_span> spans_;  ///< By their order.
  std::uint64_t spans_begun_ = 0;
  std::map<span_matching::thread_id, span_matching::span_stack> stacks_;
  std::uint64_t next_look_ = 0;
};

}  // namespace evtrace::inline v1::collect
