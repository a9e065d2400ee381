// A program that is built with its own flags and sanitizers, against a library that had none.
// With OWN_SESSION it records itself, and with OWN_RACE it has a data race of its own.

#include <pthread.h>

#include <array>
#include <evtrace/evtrace.hpp>

#ifdef OWN_SESSION
#include <evtrace/session.hpp>
#endif

namespace {

enum class Outcome { again = -11, done = 1 };
BOOST_DESCRIBE_ENUM(Outcome, again, done)

struct Step {
  static constexpr evtrace::event_info info{.id = 1, .message = "step {0} {1} {2}"};
  int number;
  Outcome outcome;
  std::string_view text;
};
BOOST_DESCRIBE_STRUCT(Step, (), (number, outcome, text))

struct Host : evtrace::provider<Host, Step> {
  static constexpr evtrace::provider_info info{.name = "Host"};
};

struct Job {
  static constexpr evtrace::span_info info{.id = 1};
  std::optional<int> number;
};
BOOST_DESCRIBE_STRUCT(Job, (), (number))

struct Spans : evtrace::provider<Spans, Job> {
  static constexpr evtrace::provider_info info{.name = "Spans"};
};

constexpr int steps = 1000;

void write_spans(int number) {
  const auto continued =
      Spans::start(Job{}, "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01");
  const auto job = Spans::start_async(Job{number});
  EVTRACE_SPAN(Spans, info, "Block", number);
  EVTRACE_FMT(Spans, info, "{}", job.id() != continued.id());
  evtrace::log_text<Spans>(evtrace::level::info, "text");
}

void* work(void* /*unused*/) {
  const evtrace::activity_scope activity;
  EVTRACE_SCOPE(Host);
  for (int number = 0; number < steps; ++number)
    Host::write(Step{number, Outcome::again, "a text of more than sixteen bytes"},
                activity.parent());
  EVTRACE_LOG(Host, info, "%d %s %ls %.2Lf %!ENUM!", -1, "narrow", L"wide", 2.5L, Outcome{-22});
  EVTRACE_LOG(Host, info, activity.id() == evtrace::current_activity() ? "at once %d" : "%d", 1);
  for (int number = 0; number < 2; ++number) write_spans(number);
  evtrace::poll();
#ifdef OWN_RACE
  static volatile int unguarded = 0;
  unguarded = unguarded + 1;
#endif
  return nullptr;
}

/// Later threads take over what earlier ones had, with nothing to order the two but the kernel.
void* work_in_turns(void* /*unused*/) {
  for (int turn = 0; turn < 5; ++turn) {
    pthread_t thread{};
    pthread_create(&thread, nullptr, work, nullptr);
    pthread_join(thread, nullptr);
  }
  return nullptr;
}

}  // namespace

int main() {
#ifdef OWN_SESSION
  int failures = 0;
  evtrace::session session{{.path = "t.etl",
                            .buffer_count = 8,
                            .blocking = true,
                            .compress = true,
                            .stacks = true,
                            .pack = true}};
  session.enable<Host>();
  session.enable<Spans>();
  evtrace::session failing{
      {.path = "/proc/none", .on_error = [&](const std::string&) { ++failures; }}};
#endif
  std::array<pthread_t, 4> threads{};
  for (pthread_t& thread : threads) pthread_create(&thread, nullptr, work_in_turns, nullptr);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
#ifdef OWN_SESSION
  return session.flush().ok() && session.stop().ok() && failures == 1 ? 0 : 1;
#endif
}
