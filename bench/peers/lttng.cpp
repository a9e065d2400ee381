// compare.py sets up the session. Stopping it is the flush.

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "driver.hpp"
#include "lttng_events.h"

namespace {

struct tracer {
  explicit tracer(const char* /*path*/) {}
  static void write() { lttng_ust_tracepoint(bench, empty); }
  static void write(int first, int second, std::string_view text) {
    lttng_ust_tracepoint(bench, sample, first, second, text.begin(),
                         static_cast<unsigned>(text.size()));
  }
  static void flush() {
    if (lttng_ust_tracepoint_enabled(bench, sample) &&
        std::system("lttng stop bench-a >/dev/null") != 0)
      std::abort();
  }
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
