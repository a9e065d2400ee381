#include <poll.h>
#include <unistd.h>

#include <future>

#include "cli/commands.hpp"
#include "cli/recording/session_arguments.hpp"
#include "cli/recording/session_status.hpp"
#include "decoder/outputs/event_output.hpp"
#include "decoder/state/learner.hpp"
#include "manifest/model/session_provider.hpp"
#include "session/hosts/collector_process.hpp"
#include "support/fail.hpp"

namespace evtrace::inline v1::cli {

namespace {

constexpr std::uint64_t tail_flush_period_ms = 40;
constexpr std::chrono::seconds patience_with_reader{2};

/// Decodes a live session's records onto standard output.
class live_printer {
 public:
  live_printer(collect::live_sink& source, decode::event_output& format)
      : source_{source}, format_{format} {}

  /// Until the session has ended or the reader has gone.
  void run() {
    for (std::vector<std::byte> records; source_.take(records, std::chrono::milliseconds{100});) {
      if (reader_has_gone()) return;
      std::uint64_t events = 0;
      text_.clear();
      for (byte_view rest = records;
           !rest.empty() && etl::take_record(rest, 8, record_) == nullptr;)
        events += format(record_);
      try {
        print(text_.view());
      } catch (const error&) {
        if (reader_has_gone()) return;
        throw;
      }
      printed_ += events;
    }
  }

  [[nodiscard]] std::uint64_t printed() const { return printed_; }

 private:
  static bool reader_has_gone() {
    pollfd output{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
    return ::poll(&output, 1, 0) > 0 && (output.revents & (POLLERR | POLLHUP)) != 0;
  }

  /// Returns 1 for a program's event, and 0 for the session's own.
  std::uint64_t format(etl::located_record& record) {
    const etl::time_anchor& anchor = source_.anchor();
    record.time = {anchor.filetime_of(record.header.ticks),
                   static_cast<std::uint32_t>((record.header.ticks - anchor.ticks) % 100)};
    const decode::decoded_event& event = decoder_.decode(record);
    if (event.schema->bookkeeping) return 0;
    format_.write(text_, event);
    return event.provider != model::session_provider_id ? 1 : 0;
  }

  collect::live_sink& source_;
  decode::event_output& format_;
  decode::event_decoder decoder_{
      {}, {tell, tell}, [](const etl::located_record&, std::string_view complaint) {
        return std::string{complaint};
      }};
  etl::located_record record_;
  decode::text_buffer text_;
  std::atomic<std::uint64_t> printed_ = 0;
};

[[noreturn]] void follow(const collect::session_plan& plan, decode::event_output& format) {
  collect::shared_recording recording{plan, tell};
  stop_on_signals(recording);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  tell(fmt::format("following as the trace session '{}'; Ctrl-C ends it", plan.name));
  live_printer printer{recording.live(), format};
  std::future<int> printing = std::async(std::launch::async, [&] {
    int status = success;
    try {
      printer.run();
    } catch (const std::exception& cause) {
      tell(cause.what());
      status = failure;
    }
    recording.request_stop();
    return status;
  });
  recording.run();

  int status = failure;
  if (printing.wait_for(patience_with_reader) == std::future_status::ready) {
    status = printing.get();
  } else {
    tell(fmt::format("the reader has stopped reading; up to {} events are left unprinted",
                     recording.shared().report().events - printer.printed()));
  }
  tell_outcome(recording.table(), recording.shared(), recording.final_filter());
  // The printing thread may be stuck in a write, and cannot be joined.
  ::_exit(status);
}

}  // namespace

std::function<int()> tail_command(command_line& line) {
  struct options {
    filter_arguments filter;
    buffer_arguments buffers;
    std::string format = "text";
    bool json = false;
  };
  const auto given = std::make_shared<options>();
  given->filter.declare(line);
  line.value("--format", "text|json", given->format, "How to print the events (default text)");
  line.flag("--json", given->json, "The same as --format json");
  given->buffers.declare(line);
  return [given]() -> int {
    if (given->format != "text" && given->format != "json")
      throw usage_error{"--format: tail prints text or json"};
    collect::session_plan plan{
        .name = fmt::format("tail-{}", ::getpid()),
        .settings = {.flush_period_ms = tail_flush_period_ms, .target = collect::destination::live},
        .filter = given->filter.filter()};
    given->buffers.apply(plan.settings);
    const auto make_output = given->json || given->format == "json" ? decode::make_json_output
                                                                    : decode::make_text_output;
    follow(plan, *make_output({.colour = output_takes_colour()}));
  };
}

}  // namespace evtrace::inline v1::cli
