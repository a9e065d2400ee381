// Built with each release's SDK, into a library or into host.cpp's program.

#include <evtrace/evtrace.hpp>

namespace {

struct Mixed : evtrace::provider<Mixed> {
  static constexpr evtrace::provider_info info{.name = "Mixed"};
  static void on_capture_state() { EVTRACE_LOG(Mixed, info, "state"); }
};

}  // namespace

extern "C" void write_run(int run, int count) {
  for (int number = 0; number < count; ++number) EVTRACE_LOG(Mixed, info, "%d %d", run, number);
}

extern "C" void poll_and_call_in_an_activity(void (*function)()) {
  evtrace::poll();
  const evtrace::activity_scope activity;
  function();
}
