// Writes markup in each name, and TEXT in each field. With a second argument it then loses an
// event, and crashes inside a span.
// Usage: hostile_text TEXT [crash]

#include <pthread.h>

#include <evtrace/evtrace.hpp>

struct Hostile : evtrace::provider<Hostile> {
  static constexpr evtrace::provider_info info{.name = "Hostile"};
};

int main(int argc, char** argv) try {
  const std::string text = argv[1];
  pthread_setname_np(pthread_self(), "<img src=x>");
  for (int round = 0; round < 3; ++round) {
    EVTRACE_SPAN(Hostile, info, "<img src=x>", text);
    EVTRACE_COUNTER(Hostile, "<img src=x>../..", round);
    EVTRACE_FMT(Hostile, error, "{}", text);
  }
  if (argc < 3) return 0;
  EVTRACE_SPAN(Hostile, info, "Last");
  EVTRACE_EVENT(Hostile, info, "Large", evtrace::named<"text">(std::string(1 << 17, 'x')));
  std::abort();
} catch (const std::exception&) {
  return 1;
}
