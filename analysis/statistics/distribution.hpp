#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace evtrace::inline v1::analysis {

/// Many finite numbers, in memory that does not grow with them. The first few thousand are kept
/// exactly. Beyond that each is rounded towards 0, by less than 0.2%.
class distribution {
 public:
  void add(double value);

  /// The least value that this share of all, from 0 to 100, does not exceed. 0 if there are none.
  [[nodiscard]] double percentile(double percent) const;
  [[nodiscard]] double median() const { return percentile(50); }

  /// In rising order, with how often each came.
  void for_each(const std::function<void(double, std::uint64_t)>& visit) const;

  std::uint64_t count = 0;
  double sum = 0;
  double least = 0;
  double most = 0;

 private:
  static constexpr std::size_t most_exact = 8192;
  static constexpr int page_bits = 9;

  /// For the values of one sign and exponent.
  struct page {
    std::uint64_t number;
    std::unique_ptr<std::array<std::uint64_t, 1 << page_bits>> counts;
  };

  void add_rounded(double value);

  mutable std::vector<double> exact_;  ///< Sorted when it is read.
  std::vector<page> pages_;            ///< By number.
};

}  // namespace evtrace::inline v1::analysis
