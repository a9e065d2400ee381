// An output whose name holds "async" is written by spdlog's own thread.

#include <spdlog/async.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/spdlog.h>

#include "driver.hpp"
#include "logged_request.hpp"

namespace {

struct tracer {
  explicit tracer(const std::string& path)
      : logger{path.find("async", path.rfind('/')) != std::string::npos
                   ? spdlog::basic_logger_mt<spdlog::async_factory>("bench", path, true)
                   : spdlog::basic_logger_mt("bench", path, true)} {}
  void write() const { logger->info("event"); }
  void write(int first, int second, std::string_view text) const {
    logger->info("{} {} {}", first, second, text);
  }
  void serve(const bench::request& served) const { BENCH_LOG_REQUEST(logger->info, served); }
  void flush() const {
    logger->flush();
    spdlog::shutdown();  // Waits for the thread, which a flush does not.
  }

  std::shared_ptr<spdlog::logger> logger;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
