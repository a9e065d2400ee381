#include <fmt/chrono.h>

#include "analysis/event_sorts.hpp"
#include "analysis/spans/recordings.hpp"
#include "analysis/statistics/event_counts.hpp"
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

class tracerpt_summary final : public event_output {
 public:
  explicit tracerpt_summary(std::span<const etl::trace_file> files) : files_{files} {}

  void write(text_buffer& /*out*/, const decoded_event& event) override {
    counts_.add(event);
    if (is_record(event, model::session_event::events_lost)) recordings_.note_loss(event);
  }

  void end(text_buffer& out) override {
    std::size_t buffers = 0;
    out << "Files Processed:\n";
    for (const etl::trace_file& file : files_) {
      out << '\t' << printable(file.path()) << '\n';
      for (const etl::buffer_stream& stream : file.streams()) buffers += stream.buffers.size();
    }
    const auto line = [&](std::string_view label, const auto& value) {
      out << fmt::format("{:<24}{}\n", label, value);
    };
    line("Total Buffers Processed", buffers);
    line("Total Events  Processed", counts_.total);
    line("Total Events  Lost", recordings_.events_lost());
    line("Start Time", long_date(counts_.first));
    line("End Time", long_date(counts_.last));
    line("Elapsed Time", fmt::format("{} sec", (counts_.last.filetime - counts_.first.filetime) /
                                                   filetime_per_second));
    write_table(out, fmt::format("{:<16}{:<16}", "Task", "Opcode"), [](const auto& kind) {
      return fmt::format("{:<16}{:<16}", kind.task, kind.opcode);
    });
    write_table(out, fmt::format("{:<16}", "Event ID"),
                [](const auto& kind) { return fmt::format("{:<16}", kind.id); });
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
    for (const auto& [kind, count] : counts_.by_kind) {
      std::string name = kind.provider.starts_with('{') ? "" : kind.provider;
      if (kind.provider == model::kernel_provider_name)
        name = kind.name.substr(0, kind.name.find('/'));
      row(count, printable(name), identity(kind), kind.version,
          "{" + to_string(kind.provider_id) + "}");
    }
    out << rule;
  }

  std::span<const etl::trace_file> files_;
  recordings recordings_{files_};
  event_counts counts_;
};

}  // namespace

std::unique_ptr<event_output> make_tracerpt_summary(std::span<const etl::trace_file> files) {
  return std::make_unique<tracerpt_summary>(files);
}

}  // namespace evtrace::inline v1::views
