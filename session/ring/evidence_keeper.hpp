#pragma once

#include <deque>

#include "session/collector.hpp"
#include "session/ring/ring_sink.hpp"

namespace evtrace::inline v1::collect {

/// Keeps what a snapshot needs and the ring would lack: the Starts of open spans, the definitions
/// of programs that are long gone, and a request that sampling has left out.
class evidence_keeper {
 public:
  /// With `holds_left_out`, it also has the newest events that sampling has left out.
  evidence_keeper(collector& work, ring_sink& ring, bool holds_left_out);

  void see(const seen_event& seen);

  /// As a segment begins. It stores old Starts again, so that a recovery finds them too.
  void renew_starts();

  /// Stores those that events in the ring need. The keys of those that it cannot store are added.
  void store_definitions(schema_list leaving, std::set<std::uint64_t>& needed_keys);

  /// Those that the ring no longer has.
  void add_open_starts(std::vector<kept_event>& into);
  void add_starts_of(std::uint32_t process, std::vector<kept_event>& into);

  void add_start(const open_span_list::entry& open, std::vector<kept_event>& into);

  /// Adds the Starts of this request's open spans. If sampling has left it out, it also adds its
  /// other events so far, and has the rest of it recorded.
  void add_request(const guid& activity, bool is_left_out, std::vector<kept_event>& into);

  /// Between two rounds. It puts such events into the ring, for later snapshots and a recovery.
  void store_requests();

 private:
  struct held_event : saved_event {
    std::uint64_t number = 0;
  };

  void keep_segment_small();
  void hold(const seen_event& seen, std::uint64_t number);
  kept_event keep(const saved_event& saved, std::uint64_t number);
  [[nodiscard]] bool lacks_definition(const known_schema& schema) const;
  void store_definition(const known_schema& schema);

  collector& collector_;
  trace_output& output_ = collector_.output();
  ring_sink& ring_;
  std::uint64_t next_renewal_ = 0;
  std::uint64_t left_out_ = kept_head::only_copy;
  std::size_t max_held_bytes_;
  std::size_t held_bytes_ = 0;
  /// With their families. The oldest is first.
  std::deque<std::pair<std::uint64_t, std::unique_ptr<held_event>>> held_;
  std::vector<kept_event> to_store_;
};

}  // namespace evtrace::inline v1::collect
