#include "session/drain/merger.hpp"

#include <algorithm>
#include <utility>

namespace evtrace::inline v1::collect {

namespace {

constexpr auto is_later = [](const auto& a, const auto& b) { return a.ticks > b.ticks; };

}  // namespace

void merger::begin_round(std::span<tracked_chunk* const> in_use) {
  types_.begin_round();
  current_ = {};
  others_.clear();
  while (!in_use.empty()) {
    std::size_t count = 1;
    while (count < in_use.size() && in_use[count]->seat() == in_use[0]->seat()) ++count;
    queue source{in_use.first(count)};
    find_event(source);
    if (!source.chunks.empty()) others_.push_back(source);
    in_use = in_use.subspan(count);
  }
  std::ranges::make_heap(others_, is_later);
}

chunk_reader* merger::change_writer(std::uint64_t limit) {
  if (!current_.chunks.empty()) {
    others_.push_back(std::exchange(current_, {}));
    std::ranges::push_heap(others_, is_later);
  }
  if (others_.empty() || others_.front().ticks > limit) return nullptr;
  std::ranges::pop_heap(others_, is_later);
  current_ = others_.back();
  others_.pop_back();
  next_writers_ticks_ = others_.empty() ? UINT64_MAX : others_.front().ticks;
  return &current_.chunks.front()->reader;
}

}  // namespace evtrace::inline v1::collect
