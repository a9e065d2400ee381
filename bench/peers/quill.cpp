#include <quill/Backend.h>
#include <quill/Frontend.h>
#include <quill/LogMacros.h>
#include <quill/Logger.h>
#include <quill/sinks/FileSink.h>

#include "driver.hpp"
#include "logged_request.hpp"

#define BENCH_QUILL(...) LOG_INFO(logger, __VA_ARGS__)

namespace {

struct tracer {
  explicit tracer(const char* path) {
    quill::BackendOptions options;
    // As in Quill's own benchmarks, the backend is pinned and never sleeps.
    options.sleep_duration = {};
    options.cpu_affinity = static_cast<std::uint16_t>(std::thread::hardware_concurrency() - 1);
    options.error_notifier = [](const std::string&) {};  // Of each time that its queue grows.
    quill::Backend::start(options);
    quill::PatternFormatterOptions pattern;
    pattern.add_metadata_to_multi_line_logs = false;
    logger = quill::Frontend::create_or_get_logger(
        "bench", quill::Frontend::create_or_get_sink<quill::FileSink>(path), pattern);
    logger->flush_log();  // At its first event the backend calibrates its clock, for 130 ms.
  }
  void write() const { LOG_INFO(logger, "event"); }
  void write(int first, int second, std::string_view text) const {
    LOG_INFO(logger, "{} {} {}", first, second, text);
  }
  void serve(const bench::request& served) const { BENCH_LOG_REQUEST(BENCH_QUILL, served); }
  void flush() const { logger->flush_log(); }

  quill::Logger* logger;
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
