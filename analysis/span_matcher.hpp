#pragma once

#include <map>

#include "decoder/events/kept_event.hpp"
#include "decoder/text/time_text.hpp"

namespace evtrace::inline v1::analysis {

using decode::decoded_event;
using decode::moment;
using model::scope_edge;

/// What is remembered of a Start event until its Stop.
struct open_span {
  std::string name;
  std::string provider;
  moment time;
  decode::thread_key thread;
  guid activity;
  std::shared_ptr<const decode::kept_event> start;  ///< Null unless the matcher keeps them.
};

scope_edge edge_of(const decoded_event& event);

/// Pairs each Stop with the latest Start of its task: in its activity if it has one, else on its
/// thread. Traced scopes pair in the same way.
class span_matcher {
 public:
  enum class starts : bool { forgotten, kept };

  explicit span_matcher(starts events = starts::forgotten) : starts_{events} {}

  /// Starts that never stop must not use up memory. Returns the oldest, if they had to make room.
  std::vector<open_span> start(const decoded_event& event);
  std::optional<open_span> stop(const decoded_event& event);
  std::vector<open_span> take_unfinished() { return take_oldest_beyond(0); }

 private:
  struct key {
    guid provider;
    std::uint16_t task;
    guid activity;
    decode::thread_key thread;  ///< Only without an activity.
    std::string name;           ///< Only without a task.
    friend auto operator<=>(const key&, const key&) = default;
  };
  using span_map = std::map<std::pair<key, std::uint64_t>, open_span>;

  static key key_of(const decoded_event& event);
  open_span take(span_map::iterator entry);
  std::vector<open_span> take_oldest_beyond(std::size_t most_bytes);

  starts starts_;
  span_map open_;  ///< By key and serial number.
  std::map<std::uint64_t, span_map::iterator> by_age_;
  std::uint64_t last_serial_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace evtrace::inline v1::analysis
