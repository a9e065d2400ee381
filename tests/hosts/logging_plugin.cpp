#include <unistd.h>

#include <evtrace/evtrace.hpp>

struct Loaded : evtrace::provider<Loaded> {
  static constexpr evtrace::provider_info info{.name = "Loaded"};
};

// More than dlopen could give, if anything made the plugin's thread-local data static.
#ifndef SCRATCH_SIZE
#define SCRATCH_SIZE 65536
#endif
thread_local std::array<char, SCRATCH_SIZE> own_scratch;

extern "C" void log_thread_id() { EVTRACE_LOG(Loaded, info, "%d", gettid()); }
