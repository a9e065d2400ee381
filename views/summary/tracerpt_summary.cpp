#include <fmt/chrono.h>

#include "analysis/statistics/event_counts.hpp"
#include "decoder/spans/recordings.hpp"
#include "manifest/kernel/kernel_classes.hpp"
#include "views/summary/summary.hpp"

namespace evtrace::inline v1::views {
namespace {

using namespace analysis;
using namespace decode;

std::string long_date(moment time) {
  const std::tm date =
      fmt::gmtime((time.filetime - detail::unix_epoch_filetime) / filetime_per_second);
  return fmt::format("{:%A, %B} {}, {:%Y}", date, date.tm_mday, date);
}

class tracerpt_summary final : public event_consumer<tracerpt_summary> {
 public:
  tracerpt_summary(const span_tracker& spans, text_sink sink)
      : event_consumer{{.stacks = false}},
        files_{spans.files()},
        clock_{spans.clock()},
        out_{std::move(sink)} {}

  void on_event(const event& next) final {
    counts_.add(next);
    if (next.type->is(model::session_event::events_lost))
      recordings_.note_loss(decoded_event{}.decode(next));
  }

  void finish() override {
    text_buffer& out = out_;
    const moment first = counts_.total != 0 ? clock_.at(counts_.time.start) : moment{};
    const moment last = counts_.total != 0 ? clock_.at(counts_.time.end) : moment{};
    std::size_t buffers = 0;
    out << "Files Processed:\n";
    for (const etl::trace_file& file : files_) {
      out << '\t' << printable(file.path()) << '\n';
      for (const etl::buffer_stream& stream : file.streams()) buffers += stream.size();
    }
    const auto line = [&](std::string_view label, const auto& value) {
      out << fmt::format("{:<24}{}\n", label, value);
    };
    line("Total Buffers Processed", buffers);
    line("Total Events  Processed", counts_.total);
    line("Total Events  Lost", recordings_.events_lost());
    line("Start Time", long_date(first));
    line("End Time", long_date(last));
    line("Elapsed Time",
         fmt::format("{} sec", (last.filetime - first.filetime) / filetime_per_second));
    write_table(out, fmt::format("{:<16}{:<16}", "Task", "Opcode"), [](const auto& kind) {
      return fmt::format("{:<16}{:<16}", kind.task, kind.opcode);
    });
    write_table(out, fmt::format("{:<16}", "Event ID"),
                [](const auto& kind) { return fmt::format("{:<16}", kind.id); });
    out_.flush();
  }

 private:
  template <class Identity>
  void write_table(text_buffer& out, const std::string& heading, Identity identity) const {
    const std::string rule = "+" + std::string(89 + heading.size(), '-') + "+\n";
    const auto row = [&](const auto&... cells) {
      out << fmt::format("|{:>11}   {:<20} {}{:<16}{:<38}|\n", cells...);
    };
    out << rule;
    row("Event Count", "Event Name", heading, "Version", "Guid");
    out << rule;
    for (const auto& [kind, count] : counts_.by_kind()) {
      std::string name = kind.provider.starts_with('{') ? "" : kind.provider;
      if (kind.provider == model::kernel_provider_name)
        name = kind.name.substr(0, kind.name.find('/'));
      row(count, printable(name), identity(kind), kind.version,
          "{" + to_string(kind.provider_id) + "}");
    }
    out << rule;
  }

  std::span<const etl::trace_file> files_;
  trace_clock clock_;
  text_stream out_;
  recordings recordings_{files_};
  event_counts counts_;
};

}  // namespace

std::unique_ptr<trace_consumer> make_tracerpt_summary(const span_tracker& spans, text_sink sink) {
  return std::make_unique<tracerpt_summary>(spans, std::move(sink));
}

}  // namespace evtrace::inline v1::views
