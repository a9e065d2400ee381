#include "analysis/statistics/distribution.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace evtrace::inline v1::analysis {

void distribution::add_early(double value) {
  exact_.push_back(value);
  if (exact_.size() <= max_exact) return;
  pages_.resize(std::size_t{1} << (64 - mantissa_bits));
  for (const double earlier : std::exchange(exact_, {})) add_rounded(earlier);
}

void distribution::for_each(const std::function<void(double, std::uint64_t)>& visit) const {
  if (!std::ranges::is_sorted(exact_)) std::ranges::sort(exact_);
  for (const double value : exact_) visit(value, 1);
  // The bits of a negative number fall as it rises.
  const std::size_t half = pages_.size() / 2;
  for (std::size_t rank = 0; rank < pages_.size(); ++rank) {
    const bool is_negative = rank < half;
    const std::uint64_t number = is_negative ? pages_.size() - 1 - rank : rank - half;
    for (std::size_t i = 0; pages_[number] && i < pages_[number]->size(); ++i) {
      const std::size_t slot = is_negative ? pages_[number]->size() - 1 - i : i;
      const auto value =
          std::bit_cast<double>((number << page_bits | slot) << (mantissa_bits - page_bits));
      if (const std::uint64_t times = (*pages_[number])[slot])
        visit(std::clamp(value, least, most), times);
    }
  }
}

double distribution::percentile(double percent) const {
  const double wanted = static_cast<double>(count) * percent;
  double found = least;
  std::uint64_t seen = 0;
  for_each([&](double value, std::uint64_t times) {
    if (static_cast<double>(seen) * 100 < wanted) found = value;
    seen += times;
  });
  return found;
}

}  // namespace evtrace::inline v1::analysis
