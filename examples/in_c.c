/* A span and log statements in C.

     evtrace record -o c.etl -- in_c */

#include <evtrace/evtrace.h>
#include <stdio.h>

EVTRACE_C_PROVIDER(files, "Example-Files");

static void look_at(const char* path) {
  EVTRACE_C_SPAN(files, EVTRACE_LEVEL_INFO, "Look path=%s", path);
  FILE* const file = fopen(path, "rb");
  if (file == NULL) {
    EVTRACE_C_LOG(files, EVTRACE_LEVEL_ERROR, "cannot open %s", path);
    return;
  }
  EVTRACE_C_LOG(files, EVTRACE_LEVEL_INFO, "%s starts with %d", path, fgetc(file));
  (void)fclose(file);
}

int main(void) {
  look_at("/dev/zero");
  look_at("/no/such/file");
  return 0;
}
