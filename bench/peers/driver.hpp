#pragma once

// The workloads that every tracer runs. A tracer has a constructor that takes its output's path,
// write(), write(int, int, text), and flush(), which returns once its output is complete.
//
//   PROGRAM OUTPUT burst|single|sustained none|short|long THREADS EVENTS
//
// Prints one figure: the median ns an event over bursts, the 99.9th percentile of single calls in
// ns, or millions of events a second.

#include <cstdio>
#include <string>
#include <thread>

#include "../timing.hpp"

namespace bench {

template <class Write>
std::vector<double> time_calls(std::string_view mode, int events, int threads, Write write) {
  constexpr int burst_length = 1000;
  std::vector<double> times;
  times.reserve(mode == "sustained" ? 0 : static_cast<std::size_t>(events));
  for (int done = 0; done < events; done += burst_length) {
    if (mode == "single") {
      for (int i = 0; i < burst_length; ++i) times.push_back(seconds_for([&] { write(i); }) * 1e9);
    } else if (const double each = burst(burst_length, write); mode == "burst") {
      times.push_back(each);
    }
    // Long enough for the slowest consumer. With more threads than cores, spinning would starve it.
    if (mode != "sustained" && threads == 1) pause_for(std::chrono::microseconds{2000});
    if (mode != "sustained" && threads > 1)
      std::this_thread::sleep_for(std::chrono::milliseconds{2 * threads});
  }
  return times;
}

template <class Tracer>
int drive(char** argv) {
  const std::string_view mode = argv[2];
  const std::string_view shape = argv[3];
  const int events = std::stoi(argv[5]);
  const std::string text(shape == "long" ? 200 : 16, 't');
  std::vector<std::vector<double>> times(std::stoul(argv[4]));
  const auto threads = static_cast<int>(times.size());
  Tracer tracer{argv[1]};
  const double seconds = seconds_for([&] {
    std::vector<std::jthread> writers;
    writers.reserve(times.size());
    for (std::vector<double>& own : times) {
      writers.emplace_back([&, view = opaque_text(text)] {
        own = shape == "none"
                  ? time_calls(mode, events / threads, threads, [&](int) { tracer.write(); })
                  : time_calls(mode, events / threads, threads,
                               [&, view](int i) { tracer.write(i, 2, view); });
      });
    }
    writers.clear();
    tracer.flush();
  });
  std::vector<double> all;
  for (const std::vector<double>& own : times) all.insert(all.end(), own.begin(), own.end());
  std::printf("%.2f\n", mode == "sustained" ? events / seconds / 1e6
                                            : percentile(all, mode == "burst" ? 0.5 : 0.999));
  return 0;
}

}  // namespace bench
