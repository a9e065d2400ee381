/* Compiles as C11 and as C++11. It writes, and prints what printf makes of the same statements.
   With an argument it writes from a timer's signal handler too, and then crashes. */

/* NOLINTBEGIN(modernize-*,bugprone-reserved-identifier): this is C */
#define _DEFAULT_SOURCE 1

#include <errno.h>
#include <evtrace/evtrace.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

EVTRACE_C_PROVIDER(texts, "Texts");
EVTRACE_C_PROVIDER(others, "Others");
EVTRACE_C_PROVIDER_GUID(db, "Db", "c451aca3-50ae-4955-9723-38b9ae7d98c0");

#define BOTH(...)                                          \
  do {                                                     \
    errno = ENOENT;                                        \
    EVTRACE_C_LOG(texts, EVTRACE_LEVEL_INFO, __VA_ARGS__); \
    (void)printf(__VA_ARGS__);                             \
    (void)puts("");                                        \
  } while (0)

static void write_texts(void) {
  static const char unterminated[3] = {'a', 'b', 'c'};
  BOTH("plain, 100%%");
  BOTH("%d %u %hhd %c %ld %llx %zu", -1, 4000000000U, 300, 'x', -5000000000L, ~0ULL, sizeof(int));
  BOTH("%s|%-6s|%f %g %p", "text", "pad", 1.5, 1e-9, (const void*)16);
  BOTH("%.3s %.*s %*d %ls %Lg", unterminated, 2, unterminated, 4, 7, L"wide", 2.5L);
  BOTH("%d %f %d %f %d %f %d %f %d %f %d %f %f %f %f %s", 1, 1.0, 2, 2.0, 3, 3.0, 4, 4.0, 5, 5.0, 6,
       6.0, 7.0, 8.0, 9.0, "on the stack");
#ifndef __STRICT_ANSI__
  BOTH("%2$s %1$d %2$s: %m", 1, "two");
#endif
}

static void write_spans(void) {
  evtrace_span job;
  evtrace_span inner;
  evtrace_scope inside;
  {
    EVTRACE_C_SPAN(db, EVTRACE_LEVEL_INFO, "Get key=%s, size=%zu %d", "k", sizeof(int), -1);
    EVTRACE_C_START(&inner, db, EVTRACE_LEVEL_VERBOSE, "Step");
    EVTRACE_C_START_ASYNC(&job, db, EVTRACE_LEVEL_INFO, "Job");
    evtrace_span_stop_with(&inner, -7);
    evtrace_span_stop(&inner);
  }
  inside = evtrace_scope_enter(evtrace_span_activity(&job));
  EVTRACE_C_LOG(db, EVTRACE_LEVEL_INFO, "inside");
  evtrace_scope_leave(&inside);
  evtrace_span_stop(&job);
  EVTRACE_C_LOG(db, EVTRACE_LEVEL_INFO, "outside");
}

static void write_others(int level) {
  EVTRACE_C_EVENT(others, EVTRACE_LEVEL_WARNING, "Miss key=%.*s", 2, "keys");
  EVTRACE_C_COUNTER(others, "files", 3);
  EVTRACE_C_LOG_AT(others, level, "at %d", level);
}

static volatile sig_atomic_t handled;

static void on_timer(int number) {
  EVTRACE_C_SPAN(db, EVTRACE_LEVEL_INFO, "Handler");
  EVTRACE_C_LOG(db, EVTRACE_LEVEL_INFO, "Handler%.0s", number == SIGALRM ? "" : "?");
  handled = handled + 1;
}

static void write_until_the_crash(void) {
  const struct itimerval often = {{0, 100}, {0, 100}};
  sigset_t alarms;
  long rounds = 0;
  (void)signal(SIGALRM, on_timer);
  setitimer(ITIMER_REAL, &often, NULL);
  for (; handled < 100; ++rounds) {
    EVTRACE_C_SPAN(db, EVTRACE_LEVEL_INFO, "Main");
    EVTRACE_C_LOG(db, EVTRACE_LEVEL_INFO, "Main");
  }
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarms, NULL);
  (void)printf("%ld\n", 3 * (rounds + handled));
  (void)fflush(stdout);
  (void)raise(SIGKILL);
}

int main(int argc, char** argv) {
  (void)argv;
  if (argc > 1) write_until_the_crash();
  /* Twice, since the first use of each takes another path. */
  write_texts();
  write_texts();
  write_spans();
  write_spans();
  write_others(argc + 1);
  return 0;
}
/* NOLINTEND(modernize-*,bugprone-reserved-identifier) */
