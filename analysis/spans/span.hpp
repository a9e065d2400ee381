#pragma once

#include <optional>

#include "analysis/trace_clock.hpp"
#include "decoder/events/kept_event.hpp"

namespace evtrace::inline v1::analysis {

/// All spans of one provider and name. Each reading of a trace numbers them alike.
struct span_kind {
  std::size_t index = 0;
  std::string provider;
  std::string name;

  [[nodiscard]] std::string label() const { return provider + "/" + name; }
};

enum class span_state : std::uint8_t {
  whole,
  unfinished,     ///< When its recording ends.
  process_ended,  ///< Its process died first.
  stop_missing,   ///< It has no Stop, and events or files are missing after its Start.
  start_missing,  ///< Lost, or from before the session or the ring.
  uncertain,      ///< Events were lost in between, so its Start and Stop may be of two spans.
  given_up,       ///< Too many others were open, in a session that is followed live.
};

/// As JSON and SQL spell it.
inline std::string_view state_name(span_state state) {
  constexpr auto names =
      std::to_array<std::string_view>({"whole", "unfinished", "process_ended", "stop_missing",
                                       "start_missing", "uncertain", "given_up"});
  return names[static_cast<std::size_t>(state)];
}

/// Unrelated recordings may share the two ids.
struct thread_id {
  std::uint32_t recording = 0;
  std::uint32_t process = 0;
  std::uint32_t thread = 0;

  [[nodiscard]] bool shares_process(const thread_id& other) const {
    return recording == other.recording && process == other.process;
  }
  friend auto operator<=>(const thread_id&, const thread_id&) = default;
};

struct span {
  const span_kind* kind = nullptr;
  std::uint64_t serial = 0;  ///< The number of its first event in the reading, from 1.
  std::uint64_t owner = 0;   ///< The serial of the open span that it began in, or 0.
  /// Without a Start it is the Stop's time alone. Without a Stop it ends with its recording or
  /// its process.
  interval time{};
  nanoseconds shift = 0;  ///< Has been added to `time`, to place it in a parent on another clock.
  thread_id thread{};
  std::uint32_t file = 0;   ///< Of its first event.
  std::uint32_t clock = 0;  ///< Equal for the recordings of one boot of one machine.
  guid activity{};
  guid parent{};  ///< The activity that its Start names as related.
  span_state state = span_state::whole;
  bool has_own_activity = false;  ///< As against one that it may share with others.
  bool is_scope = false;          ///< Of log statements.
  bool is_one_event = false;      ///< It has no Start, and its Stop tells how long it took.
  bool has_true_age = false;      ///< If it has no Stop, it has run for all of `time`.
  bool has_process_exited = false;
  bool selected = true;  ///< By the filters.

  [[nodiscard]] std::optional<nanoseconds> duration() const {
    return state == span_state::whole ? std::optional{time.length()} : std::nullopt;
  }

  /// Whether the tracker hands it over without ever having had it open.
  [[nodiscard]] bool was_never_open() const {
    return is_one_event || state == span_state::start_missing;
  }

  /// Whether it is known to have run all through `time`.
  [[nodiscard]] bool ran_throughout() const { return state <= span_state::process_ended; }

  /// Whether it competes for the slowest: by its duration, or by its age if it hangs.
  [[nodiscard]] bool is_ranked() const {
    return state == span_state::whole || (ran_throughout() && has_true_age);
  }
};

/// Either may be null. They last as long as the call that they are given to.
struct span_ends {
  const decode::kept_event* start = nullptr;
  const decode::decoded_event* stop = nullptr;
};

/// A span with copies of its events.
struct kept_span : span {
  kept_span() = default;
  kept_span(const span& original, span_ends ends) : span{original} {
    if (ends.start != nullptr) {
      decode::decoded_event restored;
      ends.start->restore(restored);
      start = std::make_shared<decode::kept_event>(restored);
    }
    if (ends.stop != nullptr) stop = std::make_shared<decode::kept_event>(*ends.stop);
  }

  [[nodiscard]] std::size_t weight() const {
    return sizeof *this + (start ? start->weight() : 0) + (stop ? stop->weight() : 0);
  }

  std::shared_ptr<const decode::kept_event> start;
  std::shared_ptr<const decode::kept_event> stop;
};

}  // namespace evtrace::inline v1::analysis
