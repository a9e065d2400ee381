#include "session/drain/merger.hpp"

#include <algorithm>

namespace evtrace::inline v1::collect {
namespace {

constexpr auto is_later = [](const auto& a, const auto& b) { return a.ticks > b.ticks; };

}  // namespace

void merger::add(merge_source& source, std::uint64_t ticks) {
  heap_.push_back({ticks, &source});
  std::ranges::push_heap(heap_, is_later);
}

void merger::deliver_until(std::uint64_t limit) {
  while (!heap_.empty() && heap_.front().ticks <= limit) {
    std::ranges::pop_heap(heap_, is_later);
    merge_source& earliest = *heap_.back().source;
    heap_.pop_back();
    if (const std::optional<std::uint64_t> next =
            earliest.deliver_until(heap_.empty() ? limit : std::min(limit, heap_.front().ticks)))
      add(earliest, *next);
  }
}

}  // namespace evtrace::inline v1::collect
