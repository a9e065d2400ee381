// Compiles as it stands. The statement is above the compile-time level, and must be checked all the
// same.

#define EVTRACE_LOG_LEVEL error
#include <evtrace/evtrace.hpp>

#ifndef ARGUMENTS
#define ARGUMENTS "%d", 1
#endif
#ifndef KEYWORDS
#define KEYWORDS 1
#endif

inline constexpr evtrace::keyword undeclared{"Undeclared", 0x2};

struct Mine : evtrace::provider<Mine> {
  static constexpr evtrace::provider_info info{.name = "Mine"};
};

void log_one([[maybe_unused]] const char* format) {
  EVTRACE_LOG_KEYWORDS(Mine, verbose, KEYWORDS, ARGUMENTS);
}
