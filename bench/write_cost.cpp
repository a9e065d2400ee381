// What a write costs, beside the least that it could cost. Bursts of each alternate, and the
// figures are medians over the bursts. "fastest" is the ratio of the 1st percentiles: of the
// moments when nothing else has the other half of the core.
//
//   write_cost TRACE.etl                         records itself
//   evtrace record -o TRACE.etl -- write_cost    is recorded by another process

#include <cstdio>
#include <evtrace/session.hpp>

#include "bench_events.hpp"
#include "timing.hpp"

extern "C" void log_in_c(int number, const char* text);

namespace {

constexpr int bursts = 1000;
constexpr int burst_length = 1000;

struct Unwanted : evtrace::provider<Unwanted, Sample, Work> {
  static constexpr evtrace::provider_info info{.name = "Unwanted"};
};

std::atomic<bool> bare_flag = false;

template <class Baseline, class Measured>
void compare(const char* measured_name, const char* baseline_name, int length, Baseline baseline,
             Measured measured) {
  std::vector<double> base_times;
  std::vector<double> times;
  for (int i = 0; i < bursts; ++i) {
    base_times.push_back(bench::burst(length, baseline));
    times.push_back(bench::burst(length, measured));
    bench::pause_for(std::chrono::microseconds{1200});
  }
  const double base = bench::percentile(base_times, 0.5);
  const double cost = bench::percentile(times, 0.5);
  std::printf("%-14s %6.2f ns   %-16s %6.2f ns   ratio %.2f   fastest %.2f\n", measured_name, cost,
              baseline_name, base, cost / base,
              bench::percentile(times, 0.01) / bench::percentile(base_times, 0.01));
}

void compare_spans(std::string_view text) {
  compare(
      "disabled span", "disabled event", 20 * burst_length,
      [text](int i) { Unwanted::write(Sample{i, 2, text}); },
      [text](int i) { Unwanted::start(Work{i, 2, text}).stop({i}); });
  const auto two_events = [text](int i) {
    Bench::write(Sample{i, 2, text});
    Bench::write(Status{i});
  };
  const auto span = [text](int i) { Bench::start(Work{i, 2, text}).stop({i}); };
  compare("span", "two events", burst_length / 2, two_events, span);
  compare("async span", "two events", burst_length / 2, two_events,
          [text](int i) { Bench::start_async(Work{i, 2, text}).stop({i}); });
  compare("EVTRACE_SPAN", "two events", burst_length / 2, two_events,
          [text](int i) { EVTRACE_SPAN(Bench, info, "Block", i, 2, text); });
  compare("EVTRACE_SPAN", "declared span", burst_length / 2, span,
          [text](int i) { EVTRACE_SPAN(Bench, info, "Block", i, 2, text); });
  const evtrace::activity_scope parent;
  compare("child span", "two events", burst_length / 2, two_events, span);
}

void compare_short_forms(std::string_view text) {
  const auto typed = [text](int i) { Bench::write(Sample{i, 2, text}); };
  compare("EVTRACE_EVENT", "typed event", burst_length, typed,
          [text](int i) { EVTRACE_EVENT(Bench, info, "Short", i, 2, text); });
  compare(
      "counter", "typed event", burst_length, [](int i) { Bench::write(Status{i}); },
      [](int i) { EVTRACE_COUNTER(Bench, "count", i); });
  compare("EVTRACE_FMT", "typed event", burst_length, typed,
          [text](int i) { EVTRACE_FMT(Bench, info, "{} {} {}", i, 2, text); });
  compare("C statement", "typed event", burst_length, typed,
          [terminated = bench::opaque<const char*>("sixteen bytes ok")](int i) {
            log_in_c(i, terminated);
          });
}

}  // namespace

int main(int argc, char** argv) {
  std::optional<evtrace::session> session;
  // It blocks, as a pause of the disk would otherwise lose events and void the run.
  if (argc > 1)
    session.emplace(evtrace::session_options{.path = argv[1], .blocking = true}).enable<Bench>();
  if (!Bench::enabled<Sample>() || Unwanted::enabled<Sample>()) {
    std::puts("give a trace's path, or run under `evtrace record -p Bench`");
    return 2;
  }
  const std::string_view text = bench::opaque_text("sixteen bytes ok");
  const auto write_one = [text] { Bench::write(Sample{1, 2, text}); };
  std::printf("first event    %6.1f us\n", bench::seconds_for(write_one) * 1e6);
  compare(
      "disabled", "load and branch", 20 * burst_length,
      [](int i) {
        if (bare_flag.load(std::memory_order_relaxed)) [[unlikely]]
          std::printf("%d\n", i);
      },
      [text](int i) { Unwanted::write(Sample{i, 2, text}); });
  compare(
      "enabled", "clock read", burst_length,
      [](int) { bench::opaque(evtrace::detail::read_ticks(true)); },
      [text](int i) { Bench::write(Sample{i, 2, text}); });
  const auto typed = [text](int i) { Bench::write(Sample{i, 2, text}); };
  const auto logged = [text](int i) { EVTRACE_LOG(Bench, info, "%d %d %s", i, 2, text); };
  compare("log statement", "typed event", burst_length, typed, logged);
  compare_short_forms(text);
  compare_spans(text);
  std::FILE* const file = std::tmpfile();
  compare(
      "log statement", "fprintf", burst_length,
      [file, text](int i) {
        static_cast<void>(
            std::fprintf(file, "%d %d %.*s\n", i, 2, static_cast<int>(text.size()), text.data()));
      },
      logged);
  if (!session) return 0;
  const evtrace::session_report report = session->stop();
  std::printf("%lu events, %lu lost\n", report.events, report.lost.total());
  return report.ok() ? 0 : 1;
}
