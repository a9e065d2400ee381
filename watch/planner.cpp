#include "watch/planner.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>

namespace evtrace::inline v1::watching {
namespace {

constexpr std::size_t widest = 8;

bool may_merge(const piece& a, const piece& b) {
  return !a.reads && !b.reads && a.threads == b.threads && a.address / widest == b.address / widest;
}

/// Replaces the longest run of pieces in one word by a piece that covers them. False if there is
/// none.
bool widen_once(std::vector<piece>& pieces) {
  auto best = pieces.begin();
  std::ptrdiff_t best_length = 1;
  for (auto first = pieces.begin(); first != pieces.end(); ++first) {
    const auto length =
        std::find_if_not(first, pieces.end(),
                         [&](const piece& next) { return may_merge(*first, next); }) -
        first;
    if (length > best_length) best = first;
    best_length = std::max(best_length, length);
  }
  if (best_length == 1) return false;
  std::uintptr_t last = 0;
  for (const piece& merged : std::span{best, best + best_length})
    last = std::max(last, merged.address + merged.size - 1);
  best->size = std::size_t{1} << std::bit_width(best->address ^ last);
  best->address &= ~(best->size - 1);
  pieces.erase(best + 1, best + best_length);
  return true;
}

/// As exact as the slots allow.
std::optional<std::vector<piece>> fit(const std::set<piece>& exact, std::size_t slots) {
  std::vector<piece> pieces{exact.begin(), exact.end()};
  while (pieces.size() > slots) {
    if (!widen_once(pieces)) return std::nullopt;
  }
  return pieces;
}

}  // namespace

std::vector<piece> cut(const request& range) {
  std::vector<piece> pieces;
  for (std::uintptr_t at = range.address, end = at + range.size; at < end;
       at += pieces.back().size) {
    pieces.push_back(
        {range.threads, range.reads, at,
         std::min(std::bit_floor(end - at), std::size_t{1} << std::countr_zero(at | widest))});
  }
  return pieces;
}

plan make_plan(std::span<const request> requests, std::size_t slots) {
  std::vector<std::vector<piece>> cuts;
  for (const request& next : requests)
    cuts.push_back(next.size <= widest * slots ? cut(next) : std::vector<piece>{});
  std::vector<std::size_t> order(requests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::tuple{requests[i].may_use_pages, -std::int64_t{requests[i].priority},
                      cuts[i].size(), i};
  });

  plan result{std::vector<bool>(requests.size()), {}};
  std::set<piece> accepted;
  for (const std::size_t i : order) {
    std::set<piece> wanted = accepted;
    wanted.insert(cuts[i].begin(), cuts[i].end());
    const auto pieces = fit(wanted, slots);
    if (cuts[i].empty() || !pieces) continue;
    accepted = std::move(wanted);
    result.in_hardware[i] = true;
    result.pieces = *pieces;
  }
  return result;
}

}  // namespace evtrace::inline v1::watching
