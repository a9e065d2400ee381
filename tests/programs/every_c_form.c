/* Statements, events and spans of every kind in C, whose values are the same on every system. */

#include <evtrace/evtrace.h>

#include "transfer.h"

EVTRACE_C_PROVIDER(forms, "CForms");

int main(void) {
  EVTRACE_C_SPAN(forms, EVTRACE_LEVEL_INFO, "Outer size=%zu", sizeof(int));
  evtrace_span apart;
  EVTRACE_C_START_ASYNC(&apart, forms, EVTRACE_LEVEL_INFO, "Apart name=%.*s", 2, "abc");
  EVTRACE_C_LOG(forms, EVTRACE_LEVEL_ERROR, "%ld %lu %lld %s %ls %5.1f %Lf", -1L, 2UL, -3LL, "text",
                L"wide", 2.25, 1.0L);
  EVTRACE_C_EVENT(forms, EVTRACE_LEVEL_WARNING, "Miss key=%s n=%d real=%f big=%llu", "k", -1, 0.5,
                  9ULL);
  EVTRACE_C_COUNTER(forms, "open", 3);
  evtrace_span_stop_with(&apart, 7);
  const uint32_t blocks[] = {4096, 512};
  EventWriteFileDone(L"notes.txt", 1, 2, blocks);
  return 0;
}
