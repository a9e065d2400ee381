#include "export/pftrace/span_shapes.hpp"

#include <deque>

#include "analysis/spans/span_tracker.hpp"

namespace evtrace::inline v1::exports {
namespace {

using namespace analysis;

class shape_survey {
 public:
  explicit shape_survey(std::span<const etl::trace_file> files)
      : tracker_{files, span_tracker::starts::forgotten,
                 [this](const span& found, span_ends ends) { ended(found, ends.stop); }} {}

  void add(const decoded_event& event, selection selected) {
    const span* const begun = tracker_.add(event, selected);
    if (begun == nullptr) return;
    open_[begun->serial] = {&shapes_.emplace_back()};
    nested_[begun->thread].push_back(begun->serial);
    const span* const owner = tracker_.last_owner();
    if (owner == nullptr) return;
    open_shape& above = open_.at(owner->serial);
    if (above.nesting_child == 0) above.nesting_child = begun->serial;
    if (owner->thread != begun->thread && above.shape->flows < most_flows) ++above.shape->flows;
  }

  std::deque<span_shape> finish() {
    tracker_.finish();
    return std::move(shapes_);
  }

 private:
  struct open_shape {
    span_shape* shape = nullptr;
    std::uint64_t nesting_child = 0;
  };

  void ended(const span& found, const decoded_event* stop) {
    const auto own = open_.extract(found.serial);
    if (!own) return;
    span_shape& shape = *own.mapped().shape;
    shape.is_selected = found.selected;
    shape.is_slice = found.ran_throughout();
    if (const auto owner = open_.find(found.owner);
        owner != open_.end() && owner->second.nesting_child == found.serial) {
      owner->second.nesting_child = 0;
      shape.nests_in_owner = true;
    }
    const auto thread = nested_.find(found.thread);
    if (thread == nested_.end()) return;
    std::deque<std::uint64_t>& stack = thread->second;
    const auto place = std::ranges::lower_bound(stack, found.serial);
    if (place == stack.end() || *place != found.serial) return;
    const bool ends_here = stop != nullptr && tracker_.thread_of(*stop) == found.thread;
    shape.nests_on_thread = ends_here || stop == nullptr;
    // Those that began inside it and outlast it cannot nest.
    stack.erase(place, ends_here ? stack.end() : std::next(place));
    if (stack.empty() && nested_.size() > 1000) nested_.erase(thread);
  }

  std::deque<span_shape> shapes_;
  std::unordered_map<std::uint64_t, open_shape> open_;     ///< By serial.
  std::map<thread_id, std::deque<std::uint64_t>> nested_;  ///< The open ones that may still nest.
  span_tracker tracker_;
};

}  // namespace

std::deque<span_shape> survey_shapes(std::span<const etl::trace_file> files,
                                     const trace_reading& read) {
  shape_survey survey{files};
  read([&](const decoded_event& event, selection selected) { survey.add(event, selected); });
  return survey.finish();
}

}  // namespace evtrace::inline v1::exports
