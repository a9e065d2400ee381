// Records from eight threads while the wall clock, as this process sees it, jumps back and forth.

#include <sys/syscall.h>
#include <unistd.h>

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

int main(int /*argc*/, char** argv) {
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
