#include "analysis/spans/open_spans.hpp"

#include <evtrace/detail/spans/activity_ids.hpp>

namespace evtrace::inline v1::analysis {
namespace {

constexpr std::size_t most_spares = 256;

}  // namespace

std::size_t open_spans::home_hash::operator()(const span_home& home) const noexcept {
  return detail::family_of(home.activity) + detail::span_number_of(home.activity) +
         (std::size_t{home.thread.process} << 32 | home.thread.thread) +
         home.thread.recording * detail::activity_spread;
}

open_spans::handle open_spans::add(const span_home& home) {
  if (spare_.empty()) spare_.emplace_back();
  const auto added = spare_.begin();
  open_.splice(open_.end(), spare_, added);
  added->home = home;
  if (spare_homes_.empty()) {
    by_home_[home].push_back(added);
    return added;
  }
  spare_homes_.back().key() = home;
  auto placed = by_home_.insert(std::move(spare_homes_.back()));
  spare_homes_.back() = std::move(placed.node);
  if (placed.inserted) spare_homes_.pop_back();
  placed.position->second.push_back(added);
  return added;
}

void open_spans::remove(handle open) {
  const auto home = by_home_.find(open->home);
  std::vector<handle>& there = home->second;
  there.erase(std::ranges::lower_bound(there, open->serial, {},
                                       [](handle other) { return other->serial; }));
  if (there.empty()) {
    auto node = by_home_.extract(home);
    if (spare_homes_.size() < most_spares) spare_homes_.push_back(std::move(node));
  }
  // A large buffer would stay with a small span, and not be counted.
  if (spare_.size() < most_spares && open->weight < 4096) {
    spare_.splice(spare_.begin(), open_, open);
  } else {
    open_.erase(open);
  }
}

std::span<const open_spans::handle> open_spans::at(const span_home& home) const {
  const auto found = by_home_.find(home);
  return found != by_home_.end() ? std::span{found->second} : std::span<const handle>{};
}

}  // namespace evtrace::inline v1::analysis
