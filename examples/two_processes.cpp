// A client hands its W3C traceparent to a worker process, whose span becomes a child of its own.
// The client continues a trace itself, if it is started with TRACEPARENT set.
//
//   evtrace record -o two.etl -- two_processes

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <evtrace/evtrace.hpp>

struct Order {
  static constexpr evtrace::span_info info{.id = 1};
};

struct Charge {
  static constexpr evtrace::span_info info{.id = 3};
  int cents;
};
BOOST_DESCRIBE_STRUCT(Charge, (), (cents))

struct Shop : evtrace::provider<Shop, Order, Charge> {
  static constexpr evtrace::provider_info info{.name = "Example-Shop"};
};

int main(int argc, char** argv) {
  if (argc > 1) {
    const auto charge = Shop::start(Charge{250}, argv[1]);
    EVTRACE_FMT(Shop, info, "charged");
    return 0;
  }
  const auto order = Shop::start(Order{}, std::getenv("TRACEPARENT"));
  const std::string header = order.traceparent();
  if (fork() == 0) _exit(execl("/proc/self/exe", "worker", header.c_str(), nullptr));
  int status = 1;
  wait(&status);
  return status == 0 ? 0 : 1;
}
