#pragma once

#include <deque>
#include <map>

#include "analysis/spans/open_spans.hpp"
#include "analysis/spans/recordings.hpp"
#include "decoder/events/per_schema_cache.hpp"

namespace evtrace::inline v1::analysis {

/// The one analysis of spans: it pairs Starts and Stops, and finds the span that each began in.
/// docs/analysis.md has the rules. It needs every event, also those that a filter drops.
class span_tracker {
 public:
  /// A live session has no end, so beyond this its oldest open spans are given up.
  static constexpr std::size_t max_live_bytes = 64 << 20;

  using end_handler = std::function<void(const span&, span_ends)>;
  enum class starts : bool { forgotten, kept };

  /// `on_end` gets each span once: at its Stop, when it is given up, or in finish(). A live session
  /// has no files.
  span_tracker(std::span<const etl::trace_file> files, starts events, end_handler on_end);

  /// Returns the span that the event begins, if any. That is valid until the next call.
  const span* add(const decoded_event& event, selection selected = {});

  /// In place of add(), for an event that is to begin and end no span.
  void pass_by(const decoded_event& event, selection selected = {});

  /// Before the first event, so that passing some by does not change the kinds' indices.
  void number_kinds_as(const span_tracker& earlier);

  /// After the last event. Hands over the open spans, oldest first.
  void finish();

  /// The innermost open span that the event is in, or null.
  [[nodiscard]] const span* owner_of(const decoded_event& event) const {
    return owner_of(thread_of(event), event.header().activity, nullptr);
  }

  /// The one that the last span began in, or null. Valid until the next event.
  [[nodiscard]] const span* last_owner() const { return last_owner_; }

  /// The open spans around this one, from the inside out.
  [[nodiscard]] std::vector<const span*> around(const span& inner, std::size_t most) const;

  [[nodiscard]] const span_chain& open() const { return open_.all(); }
  [[nodiscard]] bool has_open_span_in(const guid& activity) const {
    return open_.at({activity, {}}) != nullptr;
  }
  [[nodiscard]] std::uint64_t events_seen() const { return events_seen_; }

  [[nodiscard]] thread_id thread_of(const decoded_event& event) const {
    return recordings_.thread_of(*event.record);
  }
  [[nodiscard]] const recordings& sources() const { return recordings_; }
  [[nodiscard]] const trace_clock& clock() const { return clock_; }
  /// Of the last event.
  [[nodiscard]] nanoseconds now() const { return now_; }
  /// For how long at least one recording ran. The time between unrelated files does not count.
  [[nodiscard]] nanoseconds recorded_time() const;
  [[nodiscard]] const std::deque<span_kind>& kinds() const { return kinds_; }

 private:
  struct edge_type {
    const span_kind* kind;
    std::uint32_t pairing;
  };

  /// What is known of the Starts and Stops that share one pairing.
  struct pairing_facts {
    std::optional<guid> taskless_provider;  ///< If they are TraceLogging events without a task.
    bool has_starts = false;
    bool has_stops = false;
  };

  struct recording_state {
    interval time{INT64_MAX, INT64_MIN};
    nanoseconds lost_until = INT64_MIN;
  };

  /// The end of a process.
  struct ending {
    thread_id process;
    nanoseconds time;
    bool is_normal;
    friend auto operator<=>(const ending&, const ending&) = default;
  };

  const edge_type& type_of(const decoded_event& edge);
  void follow_time(const decoded_event& event, selection selected);
  void note_session_record(const decoded_event& event);
  const span* start(const decoded_event& event, selection selected);
  void stop(const decoded_event& event, selection selected);
  [[nodiscard]] open_span* partner_of(const decoded_event& stop, std::uint32_t pairing) const;
  [[nodiscard]] span span_at(const decoded_event& edge, const span_kind* kind) const;
  [[nodiscard]] const span* owner_of(const thread_id& thread, const guid& activity,
                                     const span_kind* beginning) const;
  void end_without_stop(open_span& open, span_state state, nanoseconds end);
  void hand_over(open_span& open, const decoded_event* stop);

  recordings recordings_;
  bool is_live_;
  starts starts_;
  end_handler on_end_;
  trace_clock clock_;
  std::uint64_t events_seen_ = 0;
  nanoseconds now_ = 0;
  nanoseconds selected_from_ = INT64_MIN;  ///< Where the filter's time begins.
  std::set<ending> endings_;
  std::vector<recording_state> states_{recordings_.size()};
  mutable open_spans open_{!is_live_};  ///< A search files them.
  const span* last_owner_ = nullptr;
  std::size_t open_bytes_ = 0;
  std::deque<span_kind> kinds_;
  std::map<std::pair<std::string, std::string>, const span_kind*> kinds_by_name_;
  std::map<std::tuple<guid, std::uint16_t, std::string>, std::uint32_t> pairing_numbers_;
  std::vector<pairing_facts> pairings_;
  decode::per_schema_cache<edge_type> types_;
};

}  // namespace evtrace::inline v1::analysis
