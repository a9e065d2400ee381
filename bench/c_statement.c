#include <evtrace/evtrace.h>

EVTRACE_C_PROVIDER(bench, "Bench");

void log_in_c(int number, const char* text) {
  EVTRACE_C_LOG(bench, EVTRACE_LEVEL_INFO, "%d %d %s", number, 2, text);
}
