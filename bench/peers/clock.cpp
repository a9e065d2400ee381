// The least that any tracer must do.

#include <evtrace/detail/back_end/linux/clock.hpp>

#include "driver.hpp"

namespace {

struct tracer {
  explicit tracer(const char* /*path*/) {}
  static void write() { bench::opaque(evtrace::detail::read_ticks(true)); }
  static void write(int /*first*/, int /*second*/, std::string_view /*text*/) { write(); }
  static void flush() {}
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
