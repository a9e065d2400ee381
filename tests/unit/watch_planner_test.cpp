#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include "watch/planner.hpp"

namespace {
using evtrace::watching::piece;
using evtrace::watching::request;

std::set<std::uintptr_t> bytes_in(std::uintptr_t address, std::size_t size) {
  std::set<std::uintptr_t> bytes;
  for (std::size_t i = 0; i < size; ++i) bytes.insert(address + i);
  return bytes;
}

/// The model: at the least, a slot for each word that is written and for each exact piece that is
/// read.
std::size_t slots_needed(const std::vector<request>& requests) {
  std::set<std::pair<std::uintptr_t, std::size_t>> slots;
  for (const request& next : requests) {
    for (const piece& part : cut(next))
      slots.insert(next.reads ? std::pair{part.address, part.size}
                              : std::pair{part.address / 8, std::size_t{0}});
  }
  return slots.size();
}

TEST(WatchPlanner, CutsAnyRangeIntoTheFewestAlignedPieces) {
  for (std::uintptr_t address = 64; address < 80; ++address) {
    std::vector<std::size_t> fewest{0};
    for (std::size_t size = 1; size < 40; ++size) {
      fewest.push_back(99);
      for (const std::size_t last : {1U, 2U, 4U, 8U}) {
        if (last <= size && (address + size) % last == 0)
          fewest[size] = std::min(fewest[size], fewest[size - last] + 1);
      }
      std::uintptr_t end = address;
      const auto pieces = cut(request{address, size});
      for (const piece& part : pieces)
        ASSERT_TRUE(std::exchange(end, end + part.size) == part.address &&
                    part.address % part.size == 0 && part.size <= 8);
      ASSERT_EQ(end, address + size);
      ASSERT_EQ(pieces.size(), fewest[size]);
    }
  }
}

TEST(WatchPlanner, AgreesWithASimpleModel) {
  std::mt19937 random{3};
  for (int round = 0; round < 3000; ++round) {
    const std::size_t slots = random() % 5;
    std::vector<request> requests(1 + random() % 6);
    for (request& next : requests)
      next = {64 + random() % 40, 1 + random() % 14, static_cast<int>(random() % 3),
              random() % 5 == 0, random() % 4 != 0};
    const auto plan = make_plan(requests, slots);
    ASSERT_LE(plan.pieces.size(), slots);

    std::vector<std::size_t> order(requests.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) {
      return std::tuple{requests[i].may_use_pages, -requests[i].priority, cut(requests[i]).size(),
                        i};
    });
    std::vector<request> served;
    std::set<piece> exact;
    for (const std::size_t i : order) {
      served.push_back(requests[i]);
      ASSERT_EQ(plan.in_hardware[i], slots_needed(served) <= slots) << round;
      if (!plan.in_hardware[i]) {
        served.pop_back();
        continue;
      }
      std::set<std::uintptr_t> covered;
      for (const piece& part : plan.pieces) {
        if (part.reads == requests[i].reads) covered.merge(bytes_in(part.address, part.size));
      }
      ASSERT_TRUE(std::ranges::includes(covered, bytes_in(requests[i].address, requests[i].size)));
      std::ranges::copy(cut(requests[i]), std::inserter(exact, exact.end()));
    }
    // Shared, and no wider than the slots force them to be.
    if (exact.size() <= slots) {
      ASSERT_TRUE(std::ranges::equal(plan.pieces, exact));
    }
  }
}

}  // namespace
