// Records a trace for timing the analyses: nested spans on four threads, with counters, log lines,
// and one stall in the last hundredth, which is the farthest that `explain` has to read.
// With "async", requests are suspended instead, and most end on another thread.
// Usage: busy_store TRACE EVENTS [async]

#include <deque>
#include <evtrace/evtrace.hpp>
#include <evtrace/session.hpp>
#include <iostream>
#include <mutex>
#include <shared_mutex>
#include <thread>

struct Request {
  static constexpr evtrace::span_info info{.id = 1};
  std::int64_t number;
};
BOOST_DESCRIBE_STRUCT(Request, (), (number))

namespace {

struct Store : evtrace::provider<Store, Request> {
  static constexpr evtrace::provider_info info{.name = "Store"};
};

constexpr int threads = 4;
constexpr int events_of_a_request = 8;

std::shared_mutex table_lock;

void compact(std::chrono::microseconds time) {
  EVTRACE_SPAN(Store, info, "Compact");
  const std::unique_lock lock{table_lock};
  std::this_thread::sleep_for(time);
}

void serve(long number) {
  const std::string_view path = "/items/of/a/shop";
  EVTRACE_SPAN(Store, info, "Request", number, path);
  EVTRACE_COUNTER(Store, "queued", number % 7);
  {
    EVTRACE_SPAN(Store, info, "Lookup", number);
    const std::shared_lock lock{table_lock};
  }
  EVTRACE_SPAN(Store, info, "Reply");
  if (number % 1000 == 999) {
    EVTRACE_FMT(Store, warning, "request {} was retried", number);
  } else {
    EVTRACE_FMT(Store, info, "request {} is served", number);
  }
}

void serve_suspended(long number) {
  static std::mutex queue_lock;
  static std::deque<evtrace::async_span<Store, Request>> suspended;
  const std::scoped_lock lock{queue_lock};
  for (int i = 0; i < events_of_a_request / 2; ++i) {
    suspended.push_back(Store::start_async(Request{number}));
    if (suspended.size() > 1000) suspended.pop_front();
  }
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace std::chrono_literals;
  if (argc != 3 && argc != 4) throw std::invalid_argument{"usage: busy_store TRACE EVENTS [async]"};
  const long requests = std::stol(argv[2]) / events_of_a_request;
  evtrace::session session{{.path = argv[1], .overwrite = true, .blocking = true}};
  session.enable<Store>();
  std::atomic<long> taken = 0;
  const auto work = [&] {
    for (long number = taken++; number < requests; number = taken++) {
      if (number == requests - requests / 100) compact(300ms);
      if (number % 50'000 == 0) compact(500us);
      argc == 4 ? serve_suspended(number) : serve(number);
    }
  };
  {
    std::array<std::jthread, threads> workers;
    for (std::jthread& worker : workers) worker = std::jthread{work};
  }
  return session.stop().ok() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
