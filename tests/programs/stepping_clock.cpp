// Records while the wall clock, as this process sees it, is set once or jumps back and forth.

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <evtrace/session.hpp>
#include <thread>
#include <vector>

#include "test_events.hpp"

namespace {
std::atomic<long> wall_clock_step = 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (clock == CLOCK_REALTIME) time->tv_sec += wall_clock_step;
  return result;
}

namespace {

void write_between_true_times(std::uint64_t number) {
  const auto print_time = [] {
    timespec now{};
    syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
    std::printf("%ld%09ld\n", now.tv_sec, now.tv_nsec);
  };
  print_time();
  write_numbered(0, 1, number);
  print_time();
}

/// As at boot, the clock is a day behind until it is set.
bool record_while_it_is_set(const char* path, std::string_view way) {
  wall_clock_step = -86'400;
  evtrace::session_options options{.path = path, .blocking = true};
  if (way == "ring") options.ring_size = 4 << 20;
  if (way == "rotation") options.rotate_size = 256 << 10;
  evtrace::session session{options};
  session.enable<Tests>();
  write_between_true_times(0);
  write_numbered(0, 4999, 1);
  session.flush();
  wall_clock_step = 0;
  write_numbered(0, 4999, 5000);
  write_between_true_times(9999);
  return session.stop().ok();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 2) return record_while_it_is_set(argv[1], argv[2]) ? 0 : 1;
  evtrace::session session{{.path = argv[1], .blocking = true}};
  session.enable<Tests>();
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (std::uint32_t writer = 0; writer < 8; ++writer) {
    threads.emplace_back([writer, &session] {
      for (std::uint64_t number = 0; number < 5000; number += 250) {
        write_numbered(writer, 250, number);
        wall_clock_step = number % 500 == 0 ? -3600 : 3600;
        session.flush();  // Each flush also recalibrates.
      }
    });
  }
  threads.clear();
  return session.stop().ok() ? 0 : 1;
}
