/* Compiles as it stands. Each STATEMENT or NAME must fail the build. */

#include <evtrace/evtrace.h>

#ifndef NAME
#define NAME "Mine"
#endif
#ifndef STATEMENT
#define STATEMENT EVTRACE_C_LOG(mine, EVTRACE_LEVEL_INFO, "%s", text)
#endif

EVTRACE_C_PROVIDER(mine, NAME);

void write_one(const char* text) {
  (void)text;
  STATEMENT;
}
