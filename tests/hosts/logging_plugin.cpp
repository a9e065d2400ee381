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

struct Job {
  static constexpr evtrace::span_info info{.id = 1};
  std::optional<int> number;
};
BOOST_DESCRIBE_STRUCT(Job, (), (number))

struct Jobs : evtrace::provider<Jobs, Job> {
  static constexpr evtrace::provider_info info{.name = "Jobs"};
};

/// Only linked, to show that none of it keeps the library loaded.
extern "C" void write_every_form() {
  const auto job = Jobs::start_async(Job{1}, evtrace::current_traceparent());
  EVTRACE_SPAN(Jobs, info, "Block", evtrace::named<"id">(job.id()), "text");
  EVTRACE_FMT(Jobs, info, "{}", std::pair{1, 2});
  evtrace::log_text<Jobs>(evtrace::level::info, "text");
}
