#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/spdlog.h>

#include "driver.hpp"
#include "logged_request.hpp"

namespace {

struct tracer {
  explicit tracer(const char* path) : logger{spdlog::basic_logger_mt("bench", path, true)} {}
  void write() const { logger->info("event"); }
  void write(int first, int second, std::string_view text) const {
    logger->info("{} {} {}", first, second, text);
  }
  void serve(const bench::request& served) const { BENCH_LOG_REQUEST(logger->info, served); }
  void flush() const { logger->flush(); }

  std::shared_ptr<spdlog::logger> logger;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
