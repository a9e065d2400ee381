// Existing spdlog calls go into the trace too, inside the spans that they are made in.
//
//   evtrace record -o spdlog.etl -- with_spdlog

#include <spdlog/spdlog.h>

#include <evtrace/evtrace.hpp>
#include <evtrace/spdlog.hpp>

struct App : evtrace::provider<App> {
  static constexpr evtrace::provider_info info{.name = "Example-App"};
};

int main() {
  spdlog::default_logger()->sinks().push_back(std::make_shared<evtrace::spdlog_sink<App>>());

  EVTRACE_SPAN(App, info, "Startup");
  spdlog::info("listening on port {}", 8080);
  SPDLOG_WARN("{} of {} plugins failed to load", 1, 12);
}
