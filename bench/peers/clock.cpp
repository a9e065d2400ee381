// The least that any tracer must do. An output whose name holds "no_tsc" calls clock_gettime.

#include <ctime>
#include <evtrace/detail/back_end/linux/clock.hpp>

#include "driver.hpp"

namespace {

struct tracer {
  explicit tracer(std::string_view path)
      : cycle_counter{path.find("no_tsc") == std::string_view::npos} {}
  void write() const {
    if (cycle_counter) {
      bench::opaque(evtrace::detail::read_ticks(true));
    } else {
      timespec now{};
      ::clock_gettime(CLOCK_BOOTTIME, &now);
    }
  }
  void write(int /*first*/, int /*second*/, std::string_view /*text*/) const { write(); }
  void serve(const bench::request& /*served*/) const {
    for (int i = 0; i < bench::events_of_request; ++i) write();
  }
  static void flush() {}

  bool cycle_counter;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
