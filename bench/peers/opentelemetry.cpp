// The SDK's batching processor, with an exporter that only prints a line for each edge and event.
// So nothing is spent on protobuf or a network.

#include <opentelemetry/sdk/trace/batch_span_processor_factory.h>
#include <opentelemetry/sdk/trace/batch_span_processor_options.h>
#include <opentelemetry/sdk/trace/exporter.h>
#include <opentelemetry/sdk/trace/span_data.h>
#include <opentelemetry/sdk/trace/tracer_provider.h>
#include <opentelemetry/trace/scope.h>

#include "driver.hpp"

namespace {

namespace sdk = opentelemetry::sdk::trace;
using opentelemetry::nostd::string_view;
using opentelemetry::trace::Scope;

class line_exporter final : public sdk::SpanExporter {
 public:
  explicit line_exporter(const char* path) : file_{std::fopen(path, "w")} {}

  std::unique_ptr<sdk::Recordable> MakeRecordable() noexcept override {
    return std::make_unique<sdk::SpanData>();
  }

  opentelemetry::sdk::common::ExportResult Export(
      const opentelemetry::nostd::span<std::unique_ptr<sdk::Recordable>>& spans) noexcept override {
    for (const auto& span : spans) {
      const std::size_t lines = 2 + static_cast<sdk::SpanData&>(*span).GetEvents().size();
      for (std::size_t i = 0; i < lines; ++i) static_cast<void>(std::fputc('\n', file_));
    }
    return opentelemetry::sdk::common::ExportResult::kSuccess;
  }

  bool ForceFlush(std::chrono::microseconds /*timeout*/) noexcept override {
    return std::fflush(file_) == 0;
  }
  bool Shutdown(std::chrono::microseconds timeout) noexcept override { return ForceFlush(timeout); }

 private:
  std::FILE* file_;
};

sdk::BatchSpanProcessorOptions without_loss() {
  sdk::BatchSpanProcessorOptions options;
  options.max_queue_size = 1 << 20;  // It drops what does not fit, and cannot block.
  options.schedule_delay_millis = std::chrono::milliseconds{1};  // Faster than its default.
  return options;
}

struct tracer {
  explicit tracer(const char* path)
      : provider{sdk::BatchSpanProcessorFactory::Create(std::make_unique<line_exporter>(path),
                                                        without_loss())} {}

  // It is a peer for spans alone.
  static void write() { std::abort(); }
  static void write(int /*first*/, int /*second*/, std::string_view /*text*/) { std::abort(); }

  void serve(const bench::request& served) {
    const auto request = spans->StartSpan(
        "Request", {{"client", served.client},
                    {"path", string_view{served.path.begin(), served.path.size()}}});
    const Scope inside{request};
    const auto lookup =
        spans->StartSpan("Lookup", {{"key", string_view{served.key.begin(), served.key.size()}}});
    lookup->AddEvent("found", {{"rows", served.rows},
                               {"key", string_view{served.key.begin(), served.key.size()}}});
    lookup->End();
    spans->StartSpan("Reply", {{"bytes", served.bytes}})->End();
    request->AddEvent("Served", {{"status", served.status}});
    request->End();
  }

  void flush() { provider.ForceFlush(); }

  sdk::TracerProvider provider;
  opentelemetry::nostd::shared_ptr<opentelemetry::trace::Tracer> spans =
      provider.GetTracer("bench");
};

}  // namespace

int main(int /*argc*/, char** argv) { return bench::drive<tracer>(argv); }
