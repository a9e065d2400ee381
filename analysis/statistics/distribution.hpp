#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace evtrace::inline v1::analysis {

/// Many finite numbers, in memory that does not grow with them. The first few thousand are kept
/// exactly. Beyond that each is rounded towards 0, by less than 0.2%.
class distribution {
 public:
  void add(double value) {
    if (value < least || count == 0) [[unlikely]]
      least = value;
    if (value > most || count == 0) [[unlikely]]
      most = value;
    sum += value;
    ++count > max_exact + 1 ? add_rounded(value) : add_early(value);
  }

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
  static constexpr std::size_t max_exact = 8192;
  static constexpr int mantissa_bits = 52;
  static constexpr int page_bits = 9;

  /// It counts the values of one sign and exponent.
  using page = std::array<std::uint64_t, 1 << page_bits>;

  void add_early(double value);

  void add_rounded(double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    std::unique_ptr<page>& counts = pages_[bits >> mantissa_bits];
    if (!counts) [[unlikely]]
      counts = std::make_unique<page>();
    ++(*counts)[bits >> (mantissa_bits - page_bits) & ((1U << page_bits) - 1)];
  }

  mutable std::vector<double> exact_;         ///< It is sorted when it is read.
  std::vector<std::unique_ptr<page>> pages_;  ///< By sign and exponent.
};

}  // namespace evtrace::inline v1::analysis
