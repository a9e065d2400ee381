// Logs to the debug log before a breakpoint, and from a static destructor.

#include <cstdio>
#include <evtrace/session.hpp>

namespace {

struct Debugged : evtrace::provider<Debugged> {
  static constexpr evtrace::provider_info info{.name = "Debugged"};
};

const struct farewell {
  ~farewell() { EVTRACE_LOG(Debugged, info, "at %s", "exit"); }
} at_exit;

}  // namespace

extern "C" [[gnu::noinline]] void break_here() { asm volatile(""); }

int main() {
  std::puts(evtrace::open_debug_log().c_str());
  EVTRACE_LOG(Debugged, info, "before the breakpoint");
  break_here();
}
