// tracers.py sets up the session. Stopping it is the flush.

#include <lttng/lttng.h>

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
  static void serve(const bench::request& served) {
    static thread_local std::uint64_t span = 0;
    span += 3;
    lttng_ust_tracepoint(bench, text, span, served.client, served.path.begin());
    lttng_ust_tracepoint(bench, text, span + 1, 0, served.key.begin());
    lttng_ust_tracepoint(bench, text, span + 1, served.rows, served.key.begin());
    lttng_ust_tracepoint(bench, end, span + 1);
    lttng_ust_tracepoint(bench, number, span + 2, served.bytes);
    lttng_ust_tracepoint(bench, end, span + 2);
    lttng_ust_tracepoint(bench, number, span, served.status);
    lttng_ust_tracepoint(bench, end, span);
  }
  static void flush() {
    if (!lttng_ust_tracepoint_enabled(bench, sample)) return;
    // `lttng stop` would look only every 200 ms.
    if (lttng_stop_tracing_no_wait("bench-a") != 0) std::abort();
    while (lttng_data_pending("bench-a") > 0)
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
