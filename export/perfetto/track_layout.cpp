#include "export/perfetto/track_layout.hpp"

namespace evtrace::inline v1::exports {

void track_layout::begin(const decode::tracked_span& begun) {
  open_slice& own = open_[begun.serial];
  std::set<std::uint64_t>& stack = nested_[{begun.thread.process, begun.thread.thread}];
  stack.insert(stack.end(), begun.serial);
  const decode::tracked_span* const owner = begun.above;
  if (owner == nullptr) return;
  open_slice& above = open_.at(owner->serial);
  if (above.nesting_child == 0) above.nesting_child = begun.serial;
  own.placement.has_incoming_flow =
      owner->thread != begun.thread && begun.start_selected.passes() &&
      owner->start_selected.matches && above.placement.outgoing_flows.size() < max_flows;
  if (own.placement.has_incoming_flow) above.placement.outgoing_flows.push_back(begun.serial);
}

slice_placement track_layout::end(const decode::tracked_span& ended) {
  const auto own = open_.find(ended.serial);
  if (own == open_.end()) return {};
  slice_placement placement = std::move(own->second.placement);
  open_.erase(own);
  if (const auto owner = open_.find(ended.owner);
      owner != open_.end() && owner->second.nesting_child == ended.serial) {
    owner->second.nesting_child = 0;
    placement.nests_in_owner = true;
  }
  const auto thread = nested_.find({ended.thread.process, ended.thread.thread});
  if (thread == nested_.end()) return placement;
  std::set<std::uint64_t>& stack = thread->second;
  const auto place = stack.find(ended.serial);
  if (place == stack.end()) return placement;
  const decode::event* const stop = ended.ends.stop;
  const bool ends_here =
      stop != nullptr && thread->first == std::pair{stop->writer->process, stop->writer->thread};
  placement.nests_on_thread = ends_here || stop == nullptr;
  // Those that began inside its slice and outlast it cannot nest.
  stack.erase(place,
              ends_here && ended.selected && ended.duration() ? stack.end() : std::next(place));
  if (stack.empty() && nested_.size() > 1000) nested_.erase(thread);
  return placement;
}

}  // namespace evtrace::inline v1::exports
