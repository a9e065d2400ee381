// A service under the loads that make a recorder lose evidence. Its first argument says which.

#include <evtrace/evtrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <map>
#include <thread>
#include <vector>

#include "test_events.hpp"

EVTRACE_C_PROVIDER(shop, "Shop");

namespace {

using numbers = std::vector<std::uint32_t>;

struct Incoming {
  static constexpr evtrace::span_info info{.id = 1};
};

struct Shop : evtrace::provider<Shop, Incoming> {
  static constexpr evtrace::provider_info info{.name = "Shop"};
};

void pause_for_a_line() {
  static int pauses = 0;
  std::cout << "paused " << ++pauses << '\n' << std::flush;
  std::cin.ignore(1);
}

/// So many threads write so many times, a period of so many µs apart, a burst of so many events.
void write_at_a_pace(const numbers& given) {
  const std::chrono::microseconds period{given.at(2)};
  const auto begin = std::chrono::steady_clock::now() + std::chrono::microseconds{100} * given[0];
  std::vector<std::jthread> threads(given[0]);
  for (std::uint32_t writer = 0; std::jthread & thread : threads) {
    thread = std::jthread{[&, id = writer++] {
      for (std::uint64_t turn = 0; turn < given[1]; ++turn) {
        std::this_thread::sleep_until(begin + period * id / given[0] + period * turn);
        write_numbered(id, given.at(3), turn * given[3]);
      }
    }};
  }
}

/// The statements of one build, whose lines are those of no other.
void run_build(std::uint32_t build, std::uint32_t statements, bool fails) {
  static std::vector<evtrace_detail_site> sites;
  sites.reserve(statements);
  for (std::uint32_t n = 1; n <= statements; ++n) {
    const auto level = fails && n == statements ? EVTRACE_LEVEL_ERROR : EVTRACE_LEVEL_INFO;
    evtrace_detail_site& site = sites.emplace_back(evtrace_detail_site{
        EVTRACE_DETAIL_C_UNPREPARED, &evtrace_c_provider_shop,
        "build %u has come to step %u of its order handler", __FILE__, __func__,
        build * statements + n, static_cast<unsigned char>(level), evtrace_detail_statement});
    if (evtrace_detail_enabled(&site) != 0)
      evtrace_detail_log(&site, "build %u has come to step %u of its order handler", build, n);
  }
}

/// So many builds of so many statements come and go, while this process is inside a span. The last
/// fails.
void deploy(const numbers& given) {
  EVTRACE_SPAN(Shop, info, "Deploying");
  for (std::uint32_t build = 1; build <= given.at(0); ++build) {
    if (fork() == 0) {
      run_build(build, given.at(1), build == given[0]);
      _exit(0);
    }
    wait(nullptr);
    // A deploy takes far longer than a round of the collector.
    if (std::system("evtrace flush s") != 0) std::abort();  // NOLINT(bugprone-command-processor)
  }
}

void serve(std::uint32_t requests) {
  for (std::uint32_t n = 0; n < requests; ++n) {
    EVTRACE_SPAN(Shop, info, "Request", n);
  }
}

/// One request waits for a line, while another thread serves so many, before each of so many
/// pauses.
void hang(const numbers& given) {
  const int n = -1;
  EVTRACE_SPAN(Shop, info, "Request", n);
  EVTRACE_SPAN(Shop, info, "Lock");
  for (std::uint32_t pauses = 0; pauses < given.at(1); ++pauses) {
    std::thread{serve, given[0]}.join();
    pause_for_a_line();
  }
}

/// So many connections stay open. One request takes so many ms, while so many others are served.
void serve_slowly(const numbers& given) {
  std::vector<decltype(Shop::start_async(Incoming{}))> connections;
  connections.reserve(given.at(0));
  for (std::uint32_t n = 0; n < given[0]; ++n) connections.push_back(Shop::start_async(Incoming{}));
  const int n = -1;
  EVTRACE_SPAN(Shop, info, "Request", n);
  std::thread{serve, given.at(2)}.join();
  std::this_thread::sleep_for(std::chrono::milliseconds{given.at(1)});
}

std::string header_of(std::uint32_t trace, bool is_sampled) {
  return "00-" + std::string(22, 'a') + std::to_string(1'000'000'000 + trace) +
         "-00f067aa0ba902b7-0" + (is_sampled ? "1" : "0");
}

/// Twenty requests that their callers have sampled outlast so many that theirs have not.
void outlast(const numbers& given) {
  std::vector<decltype(Shop::start_async(Incoming{}))> slow;
  slow.reserve(20);
  for (std::uint32_t n = 0; n < 20; ++n)
    slow.push_back(Shop::start_async(Incoming{}, header_of(n, true)));
  for (std::uint32_t n = 0; n < given.at(0); ++n)
    Shop::start(Incoming{}, header_of(20 + n, false)).stop();
}

void exec_in_a_span(const numbers& /*given*/) {
  EVTRACE_SPAN(Shop, info, "Request");
  execlp("sleep", "sleep", "1.5", nullptr);
}

/// So many requests fail, and after each so many others are served.
void fail(const numbers& given) {
  for (std::uint32_t order = 1; order <= given.at(0); ++order) {
    {
      EVTRACE_SPAN(Shop, info, "Order", order);
      EVTRACE_EVENT(Shop, info, "Before", order);
      EVTRACE_EVENT(Shop, error, "Failed", order);
      EVTRACE_EVENT(Shop, info, "After", order);
    }
    serve(given.at(1));
  }
}

/// What 200 requests pass on that begin here, and 200 that have a caller.
void print_headers(const numbers& /*given*/) {
  for (std::uint32_t n = 0; n < 400; ++n) {
    const std::string caller = n < 200 ? "" : header_of(n, n % 2 == 1);
    const auto request = Shop::start(Incoming{}, caller);
    std::cout << std::string{evtrace::current_traceparent()} << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(const numbers&)> ways{{"pace", write_at_a_pace},
                                                             {"deploy", deploy},
                                                             {"hang", hang},
                                                             {"fail", fail},
                                                             {"slow", serve_slowly},
                                                             {"outlast", outlast},
                                                             {"exec", exec_in_a_span},
                                                             {"headers", print_headers}};
  numbers given;
  for (const char* const word : std::span{argv + 2, argv + argc})
    given.push_back(static_cast<std::uint32_t>(std::stoul(word)));
  ways.at(argv[1])(given);
}
