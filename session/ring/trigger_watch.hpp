#pragma once

#include <map>

#include "session/drain/process_watch.hpp"
#include "session/ring/trigger.hpp"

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
  /// A Stop ends the latest Start of its span: in its activity if it has one, else on its thread.
  struct span_key {
    const trigger* limit;
    std::size_t span;
    guid activity;
    std::uint64_t thread;
    friend auto operator<=>(const span_key&, const span_key&) = default;
  };
  struct open_span {
    const event_type* type;
    std::uint64_t since;
    std::uint32_t process_id;
    guid activity;
  };
  struct type_facts {
    std::vector<const trigger*> triggers;
    std::size_t span;  ///< A number for its provider and span.
  };

  const type_facts& facts_of(const event_type& type);
  void follow_span(const span_key& key, const open_span& edge);
  void tell_of(const trigger& limit, const open_span& span, std::uint64_t time,
               bool has_ended) const;

  std::vector<trigger> triggers_;
  alarm set_off_;
  std::unordered_map<const event_type*, type_facts> types_;
  std::map<std::string, std::size_t> span_numbers_;
  std::multimap<span_key, open_span> open_;  ///< Those of one key from the oldest.
  std::uint64_t next_look_ = 0;
};

}  // namespace evtrace::inline v1::collect
