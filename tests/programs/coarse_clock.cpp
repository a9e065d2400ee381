// Loses an event in each of its spans, while the boot time, as this process sees it, moves in
// steps.
//
// Usage: coarse_clock FILE STEP_NS SPANS

#include <sys/syscall.h>
#include <unistd.h>

#include <evtrace/session.hpp>

#include "passes.hpp"

namespace {
long step_ns = 1;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (clock == CLOCK_BOOTTIME) time->tv_nsec -= time->tv_nsec % step_ns;
  return result;
}

int main(int /*argc*/, char** argv) try {
  step_ns = std::stol(argv[2]);
  evtrace::session session{{.path = argv[1], .on_error = [](const std::string&) {}}};
  session.enable<Passes>();
  for (int left = std::stoi(argv[3]); left != 0; --left) {
    write_pass_with_a_loss();
    if (left % 3 == 0) session.flush();
  }
  session.stop();
  return 0;
} catch (const std::exception&) {
  return 1;
}
