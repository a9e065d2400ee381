// Built with each release's SDK, into a library or into host.cpp's program.

#include <evtrace/evtrace.hpp>

namespace {

struct Step {
  static constexpr evtrace::event_info info{.id = 1};
  std::int32_t arg1;
  std::int32_t arg2;
};
BOOST_DESCRIBE_STRUCT(Step, (), (arg1, arg2))

struct Mixed : evtrace::provider<Mixed, Step> {
  static constexpr evtrace::provider_info info{.name = "Mixed"};
  static void on_capture_state() { EVTRACE_LOG(Mixed, info, "state"); }
};

}  // namespace

extern "C" void write_run(int run, int count) {
  for (int number = 0; number < count; number += 2) {
    EVTRACE_LOG(Mixed, info, "%d %d", run, number);
    Mixed::write(Step{run, number + 1});
  }
}

extern "C" void poll_and_call_in_an_activity(void (*function)()) {
  evtrace::poll();
  const evtrace::activity_scope activity;
  function();
}
