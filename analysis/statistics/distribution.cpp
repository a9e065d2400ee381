#include "analysis/statistics/distribution.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace evtrace::inline v1::analysis {
namespace {

constexpr int mantissa_bits = 52;
constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

/// Rises as the value does.
std::uint64_t rank_of(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

double value_of(std::uint64_t rank, int dropped_bits) {
  const std::uint64_t bits = (rank & sign_bit) != 0 ? rank ^ sign_bit : ~rank;
  return std::bit_cast<double>(bits >> dropped_bits << dropped_bits);
}

}  // namespace

void distribution::add(double value) {
  least = count == 0 ? value : std::min(least, value);
  most = count == 0 ? value : std::max(most, value);
  sum += value;
  if (++count <= most_exact) return exact_.push_back(value);
  if (!exact_.empty()) [[unlikely]] {
    for (const double earlier : std::exchange(exact_, {})) add_rounded(earlier);
  }
  add_rounded(value);
}

void distribution::add_rounded(double value) {
  const std::uint64_t rank = rank_of(value);
  auto found = std::ranges::lower_bound(pages_, rank >> mantissa_bits, {}, &page::number);
  if (found == pages_.end() || found->number != rank >> mantissa_bits) [[unlikely]] {
    found = pages_.insert(
        found, {rank >> mantissa_bits, std::make_unique<decltype(page::counts)::element_type>()});
  }
  ++(*found->counts)[rank >> (mantissa_bits - page_bits) & ((1U << page_bits) - 1)];
}

void distribution::for_each(const std::function<void(double, std::uint64_t)>& visit) const {
  if (!std::ranges::is_sorted(exact_)) std::ranges::sort(exact_);
  for (const double value : exact_) visit(value, 1);
  constexpr int dropped = mantissa_bits - page_bits;
  for (const page& next : pages_) {
    for (std::uint64_t i = 0; i < next.counts->size(); ++i) {
      if ((*next.counts)[i] == 0) continue;
      const double value = value_of(next.number << mantissa_bits | i << dropped, dropped);
      visit(std::clamp(value, least, most), (*next.counts)[i]);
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
