#pragma once

#include <evtrace/detail/spans/activity_ids.hpp>

#include "analysis/explain/request_tree.hpp"

namespace evtrace::inline v1::analysis {

/// Spares a second reading the spans that can have nothing to do with one request.
class shortcut {
 public:
  /// In the first reading, after the tracker has had each event.
  void note(const span_tracker& first) {
    // Waypoints lie farther apart when many spans are open, so that listing those costs little.
    if (++since_last_ < std::max<std::size_t>(1 << 12, 256 * first.open().size)) return;
    since_last_ = 0;
    waypoint& here = waypoints_.emplace_back(waypoint{first.events_seen(), first.now()});
    for (const open_span* open = first.open().oldest; open != nullptr; open = open->among_all.newer)
      here.open.push_back(open->serial);
  }

  void aim_at(const span& request) {
    request_ = request;
    for (waypoint& next : waypoints_) {
      if (next.time >= request.time.start) break;
      resume_ = std::move(next);
    }
  }

  /// Before the tracker has had the event, which must be an end of a span.
  [[nodiscard]] bool passes_by(const decoded_event& edge, const span_tracker& second,
                               const request_tree& tree) const {
    const std::uint64_t number = second.events_seen() + 1;
    if (number <= resume_.events_seen)
      return !is_of_family(edge) && !std::ranges::binary_search(resume_.open, number);
    // Without an activity of its own, its Stop could be taken for that of an earlier Start.
    return second.now() > request_.time.end && edge.schema->role == model::event_role::span &&
           !tree.may_take(edge) && !second.has_open_span_in(edge.header().activity);
  }

 private:
  struct waypoint {
    std::uint64_t events_seen = 0;
    nanoseconds time = 0;
    std::vector<std::uint64_t> open{};  ///< Serials, rising.
  };

  /// By another machine's clock, a child may begin long before its parent. A scope's two ends
  /// need not be in one activity.
  [[nodiscard]] bool is_of_family(const decoded_event& edge) const {
    return request_.activity != guid{} && edge.schema->statement == nullptr &&
           detail::family_of(edge.header().activity) == detail::family_of(request_.activity);
  }

  std::vector<waypoint> waypoints_;
  std::size_t since_last_ = 0;
  waypoint resume_;
  span request_;
};

}  // namespace evtrace::inline v1::analysis
