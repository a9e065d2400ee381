#pragma once

#include <vector>

#include "analysis/vocabulary.hpp"

namespace evtrace::inline v1::analysis {

/// Which of `count` equal parts of `whole` holds the time.
inline std::size_t bin_of(nanoseconds time, const interval& whole, std::size_t count) {
  const double place = static_cast<double>(std::clamp(time, whole.start, whole.end) - whole.start) /
                       static_cast<double>(whole.length() + 1);
  return std::min(count - 1, static_cast<std::size_t>(place * static_cast<double>(count)));
}

/// A value over time, with as many points as a plot can show.
struct time_bins {
  static constexpr std::size_t count = 400;

  struct bin {
    std::uint64_t samples = 0;
    double sum = 0;
    double least = 0;
    double most = 0;
    nanoseconds time_of_most = 0;
  };

  void add(nanoseconds time, const interval& whole, double value) {
    bin& place = bins[bin_of(time, whole, count)];
    if (place.samples == 0 || value < place.least) place.least = value;
    if (place.samples == 0 || value > place.most) {
      place.most = value;
      place.time_of_most = time;
    }
    ++place.samples;
    place.sum += value;
  }

  std::vector<bin> bins = std::vector<bin>(count);
};

}  // namespace evtrace::inline v1::analysis
