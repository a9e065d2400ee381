// Counts what a new thread allocates while it writes, from its first event on.

#include <cstdio>
#include <evtrace/session.hpp>
#include <thread>

#include "span_events.hpp"
#include "test_events.hpp"

namespace {
thread_local long allocations = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);

void* malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  ++allocations;
  return __libc_calloc(count, size);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

int main(int /*argc*/, char** argv) {
  evtrace::session session{{.path = argv[1], .blocking = true}};
  if (allocations == 0) return 1;  // The counting itself does not work.
  session.enable<Tests>();
  session.enable<spans::Db>();
  long counted = -1;
  std::thread{[&] {
    const long before = allocations;
    const evtrace::activity_scope activity;
    Tests::write(FirstInfo{}, activity.parent());
    write_numbered(0, 100000);
    EVTRACE_SPAN(spans::Db, info, "Span", std::optional{1});
    const auto continued = spans::Db::start(spans::Get{}, spans::foreign_header);
    EVTRACE_FMT(spans::Db, info, "{}", std::pair{1, "one"});
    evtrace::log_text<spans::Db>(evtrace::level::info, "text");
    counted = allocations - before;
  }}.join();
  std::printf("allocations=%ld events=%lu\n", counted, session.stop().events);
}
