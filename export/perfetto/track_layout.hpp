#pragma once

#include <set>

#include "analysis/vocabulary.hpp"

namespace evtrace::inline v1::exports {

/// Where a span's slice goes. Only its end tells that.
struct slice_placement {
  bool nests_on_thread = false;  ///< Otherwise it needs a track of its own.
  bool nests_in_owner = false;   ///< It also overlaps no sibling that does.
  bool has_incoming_flow = false;
  std::vector<std::uint64_t> outgoing_flows{};  ///< The serials of children on other threads.
};

/// The layout of tracks and arrows that both exports for Perfetto have. A viewer needs the slices
/// of one track to nest.
class track_layout {
 public:
  /// How many arrows lead from one span to its children.
  static constexpr unsigned max_flows = 15;

  void begin(const decode::tracked_span& begun);
  slice_placement end(const decode::tracked_span& ended);

 private:
  struct open_slice {
    slice_placement placement;
    std::uint64_t nesting_child = 0;
  };

  boost::unordered_flat_map<std::uint64_t, open_slice> open_;  ///< By serial.
  /// The open ones that may still nest, by process and thread. Viewers know no recordings.
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::set<std::uint64_t>>
      nested_;
};

}  // namespace evtrace::inline v1::exports
