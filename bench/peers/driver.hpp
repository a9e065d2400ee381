#pragma once

// The workloads that every tracer runs. A tracer has a constructor that takes its output's path,
// write(), write(int, int, text), serve(request), and flush(), which returns once its output is
// complete.
//
//   PROGRAM OUTPUT MODE none|short|long|mix THREADS EVENTS
//
//   burst      The median ns an event over bursts of 1,000, between which the thread spins.
//   asleep     The same, but it sleeps.
//   later      As burst, but the first four fifths of the events go before, untimed.
//   single     The 99.9th percentile of single calls, in ns.
//   cold       The median of single calls, each after work that empties the first two caches.
//   sustained  Millions of events a second, with the flush.
//   paced      The ns of CPU for each of a million events a second. That is the time of this
//   process, and
//              of those whose ids $BENCH_HELPERS lists.

#include <unistd.h>

#include <cstdio>
#include <span>
#include <sstream>
#include <string>
#include <thread>

#include "../timing.hpp"
#include "requests.hpp"

namespace bench {

inline constexpr int burst_length = 1000;

struct workload {
  std::string_view mode;
  int threads;
  int events;  ///< Of each thread.
  int events_of_call;
};

/// Long enough for the slowest consumer. With more threads than cores, spinning would starve it.
inline void pause_after_burst(const workload& load) {
  const std::chrono::milliseconds time{2 * load.threads};
  load.threads == 1 && load.mode != "asleep" ? pause_for(time) : std::this_thread::sleep_for(time);
}

template <class Write>
std::vector<double> time_cold_calls(int calls, Write write) {
  constexpr std::size_t line = 64;
  std::vector<char> other_data(
      2 * static_cast<std::size_t>(std::max(::sysconf(_SC_LEVEL2_CACHE_SIZE), long{1} << 20)));
  std::vector<double> times;
  times.reserve(static_cast<std::size_t>(calls));
  for (int i = 0; i < calls; ++i) {
    for (std::size_t at = 0; at < other_data.size(); at += line) ++*opaque(&other_data[at]);
    opaque(seconds_for([] {}));  // The stopwatch itself is to be warm.
    times.push_back(seconds_for([&] { write(i); }) * 1e9);
  }
  return times;
}

template <class Write>
std::vector<double> time_calls(const workload& load, Write write) {
  if (load.mode == "cold") return time_cold_calls(load.events / load.events_of_call, write);
  const int calls = burst_length / load.events_of_call;
  const auto start = std::chrono::steady_clock::now();
  const int untimed = load.mode == "sustained" || load.mode == "paced" ? load.events
                      : load.mode == "later"                           ? load.events / 5 * 4
                                                                       : 0;
  std::vector<double> times;
  times.reserve(static_cast<std::size_t>(load.events - untimed));
  for (int done = 0; done < load.events; done += burst_length) {
    if (load.mode == "single") {
      for (int i = 0; i < calls; ++i) times.push_back(seconds_for([&] { write(i); }) * 1e9);
    } else if (const double each = burst(calls, write); done >= untimed) {
      times.push_back(each / load.events_of_call);
    }
    if (done >= untimed) pause_after_burst(load);
    if (load.mode == "paced")
      std::this_thread::sleep_until(start +
                                    std::chrono::microseconds{std::int64_t{done} * load.threads});
  }
  return times;
}

template <class Tracer>
std::vector<double> run_writer(Tracer& tracer, std::string_view shape, const workload& load,
                               std::span<const request> requests) {
  if (shape == "none") return time_calls(load, [&](int) { tracer.write(); });
  if (shape == "mix") {
    std::size_t next = 0;
    return time_calls(load, [&](int) {
      tracer.serve(requests[next]);
      next = next + 1 < requests.size() ? next + 1 : 0;
    });
  }
  const std::string text(shape == "long" ? 200 : 16, 't');
  return time_calls(load, [&, view = opaque_text(text)](int i) { tracer.write(i, 2, view); });
}

inline double cpu_seconds() {
  const char* const helpers = std::getenv("BENCH_HELPERS");
  std::istringstream processes{std::string{"0 "} + (helpers != nullptr ? helpers : "")};
  double sum = 0;
  for (pid_t process = 0; processes >> process;) {
    clockid_t clock{};
    timespec time{};
    if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &time) != 0)
      std::abort();
    sum += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  }
  return sum;
}

template <class Tracer>
int drive(char** argv) {
  const std::string_view shape = argv[3];
  const int threads = std::stoi(argv[4]);
  const int events = std::stoi(argv[5]);
  const workload load{argv[2], threads, events / threads, shape == "mix" ? events_of_request : 1};
  std::vector<std::vector<double>> times(static_cast<std::size_t>(threads));
  // Only a run of more events than this comes to its first values again.
  constexpr int max_varied = 10'000'000;
  const auto share = static_cast<std::size_t>(
      shape == "mix" ? std::min(events, max_varied) / events_of_request / threads + 1 : 0);
  const varied_requests requests{share * times.size()};
  Tracer tracer{argv[1]};
  const double earlier_cpu = cpu_seconds();
  const double seconds = seconds_for([&] {
    std::vector<std::jthread> writers;
    writers.reserve(times.size());
    for (std::size_t i = 0; i < times.size(); ++i)
      writers.emplace_back([&, i] {
        times[i] =
            run_writer(tracer, shape, load, std::span{requests.all}.subspan(i * share, share));
      });
    writers.clear();
    tracer.flush();
  });
  std::vector<double> all;
  for (const std::vector<double>& own : times) all.insert(all.end(), own.begin(), own.end());
  std::printf("%.2f\n", load.mode == "sustained" ? events / seconds / 1e6
                        : load.mode == "paced"
                            ? (cpu_seconds() - earlier_cpu) / events * 1e9
                            : percentile(all, load.mode == "single" ? 0.999 : 0.5));
  return 0;
}

}  // namespace bench
