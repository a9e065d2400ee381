#pragma once

#include <algorithm>
#include <chrono>
#include <string_view>
#include <vector>

namespace bench {

/// Hides a value from the optimiser, as a real argument would be hidden.
template <class T>
T opaque(T value) {
  asm volatile("" : "+r"(value));
  return value;
}

inline std::string_view opaque_text(std::string_view text) {
  return {opaque(text.begin()), opaque(text.size())};
}

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

/// Nanoseconds for each of `count` calls in a row. Aligned, so that where the loop falls plays no
/// part.
template <class Call>
[[gnu::noinline, gnu::aligned(64)]] double burst(int count, Call call) {
  return seconds_for([&] {
           for (int i = 0; i < count; ++i) call(i);
         }) *
         1e9 / count;
}

inline double percentile(std::vector<double> values, double fraction) {
  const auto nth = values.begin() +
                   static_cast<std::ptrdiff_t>(static_cast<double>(values.size() - 1) * fraction);
  std::ranges::nth_element(values, nth);
  return *nth;
}

/// Spins, so that the core stays awake while a consumer catches up.
inline void pause_for(std::chrono::microseconds time) {
  for (const auto end = std::chrono::steady_clock::now() + time;
       std::chrono::steady_clock::now() < end;) {
  }
}

}  // namespace bench
