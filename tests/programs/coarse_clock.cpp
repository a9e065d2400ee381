// Writes while the boot time, as this process sees it, moves in steps.
//
// Usage: coarse_clock losses|series|failure STEP_NS

#include <sys/syscall.h>
#include <unistd.h>

#include <evtrace/session.hpp>

#include "passes.hpp"

namespace {

long step_ns = 1;

void lose_an_event_in_each_span() {
  evtrace::session session{{.path = "t.etl", .on_error = [](const std::string&) {}}};
  session.enable<Passes>();
  for (int left = 600; left != 0; --left) {
    write_pass_with_a_loss();
    if (left % 3 == 0) session.flush();
  }
  session.stop();
}

void fill_a_series_with_equal_events() {
  evtrace::session session{{.path = "t.etl", .blocking = true, .rotate_size = 1 << 20}};
  session.enable<Passes>();
  for (int i = 0; i < 60'000; ++i) EVTRACE_EVENT(Passes, info, "Same");
  session.stop();
}

void fail_in_a_request() {
  EVTRACE_SPAN(Passes, info, "Order");
  EVTRACE_EVENT(Passes, error, "Failed");
  EVTRACE_EVENT(Passes, info, "After");
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (clock == CLOCK_BOOTTIME) time->tv_nsec -= time->tv_nsec % step_ns;
  return result;
}

int main(int /*argc*/, char** argv) try {
  step_ns = std::stol(argv[2]);
  const std::string_view job = argv[1];
  if (job == "losses") lose_an_event_in_each_span();
  if (job == "series") fill_a_series_with_equal_events();
  if (job == "failure") fail_in_a_request();
  return 0;
} catch (const std::exception&) {
  return 1;
}
