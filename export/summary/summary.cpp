#include "export/summary/summary.hpp"

#include "analysis/trace_summary.hpp"
#include "decoder/text/value_text.hpp"

namespace evtrace::inline v1::exports {
namespace {

using namespace analysis;
using namespace decode;

constexpr std::size_t most_listed_unfinished = 10;
constexpr std::size_t most_named_files = 3;

std::string shell_word(const std::string& path) {
  const auto is_plain = [](char c) {
    return detail::is_word(c) || c == '.' || c == '/' || c == '-';
  };
  if (std::ranges::all_of(path, is_plain)) return path;
  std::string word = "'";
  for (const char c : printable(path)) word += c == '\'' ? std::string{"'\\''"} : std::string{c};
  return word + "'";
}

std::string time_span_text(std::int64_t nanoseconds) {
  const auto time = static_cast<double>(nanoseconds);
  if (nanoseconds < 1000) return fmt::format("{} ns", nanoseconds);
  if (nanoseconds < 1'000'000) return fmt::format("{:.1f} us", time / 1e3);
  return nanoseconds < 1'000'000'000 ? fmt::format("{:.2f} ms", time / 1e6)
                                     : fmt::format("{:.3f} s", time / 1e9);
}

class summary_output final : public event_output {
 public:
  explicit summary_output(std::span<const etl::trace_file> files) : files_{files} {}

  void write(text_buffer& /*out*/, const decoded_event& event) override { summary_.add(event); }

  void end(text_buffer& out) override {
    summary_.finish();
    std::uint64_t lost = 0;
    std::uint64_t buffers_lost = 0;
    for (const etl::trace_file& file : files_) {
      out << "File    " << printable(file.path()) << '\n';
      lost += file.header().front.events_lost;
      buffers_lost += file.header().back.buffers_lost;
    }
    for (const std::string& host : summary_.hosts) out << "Host    " << printable(host) << '\n';
    out << "Events  " << summary_.counts.total << '\n';
    if (summary_.counts.total != 0) {
      out << fmt::format(
          "Time    {} to {} ({})\n", utc_text(summary_.counts.first),
          utc_text(summary_.counts.last),
          time_span_text(nanoseconds_between(summary_.counts.first, summary_.counts.last)));
    }
    out << "Lost    " << lost
        << (buffers_lost != 0 ? fmt::format(" events and {} buffers", buffers_lost) : "");
    out << (lost + buffers_lost != 0 && summary_.gaps.empty() ? "; the trace does not mark where\n"
                                                              : "\n");
    decoded_event mark;
    for (const kept_event& gap : summary_.gaps) {
      gap.restore(mark);
      out << fmt::format("  {}  {}\n", utc_text(mark.record->time),
                         printable(value_formatter{}.message(mark)));
    }
    if (summary_.gap_count > summary_.gaps.size())
      out << "  and at " << summary_.gap_count - summary_.gaps.size()
          << " more places, which `decode --event EventsLost` lists\n";
    write_notes(out);
    write_counts(out);
    write_pairs(out);
    write_unfinished(out);
  }

 private:
  void write_notes(text_buffer& out) const {
    decoded_event note;
    for (const kept_event& kept : summary_.notes) {
      kept.restore(note);
      out << fmt::format("Note    {}  {}\n", utc_text(note.record->time),
                         printable(value_formatter{}.message(note)));
    }
    if (summary_.note_count > summary_.notes.size())
      out << "        and " << summary_.note_count - summary_.notes.size()
          << " more, which `decode -p EvTrace-Session --format text` lists\n";
  }

  void write_counts(text_buffer& out) const {
    std::vector<std::pair<event_counts::kind, std::uint64_t>> rows{summary_.counts.by_kind.begin(),
                                                                   summary_.counts.by_kind.end()};
    std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) { return row.second; });
    if (!rows.empty())
      out << fmt::format("\n{:>12} {:>6} {:>7}  Event\n", "Count", "Id", "Version");
    for (const auto& [kind, count] : rows) {
      out << fmt::format("{:>12} {:>6} {:>7}  {}/{}\n", count, kind.id, kind.version,
                         printable(kind.provider), printable(kind.name));
    }
  }

  void write_pairs(text_buffer& out) const {
    if (!summary_.pairs.empty())
      out << fmt::format("\n{:>12} {:>10} {:>10} {:>10}  Start/Stop pair\n", "Count", "Median",
                         "99th", "Longest");
    for (const auto& [name, times] : summary_.pairs) {
      out << fmt::format("{:>12} {:>10} {:>10} {:>10}  {}\n", times.count,
                         time_span_text(times.percentile(50)), time_span_text(times.percentile(99)),
                         time_span_text(times.longest), printable(name));
      out << fmt::format("{:>14}longest: {}\n", "",
                         command_for(times.longest_span, times.longest_end));
    }
  }

  /// After a hang or a crash, these are the ones to look at.
  void write_unfinished(text_buffer& out) const {
    const std::vector<open_span>& open = summary_.unfinished;
    if (!open.empty())
      out << fmt::format("\n{:>12}  Unfinished when the trace ends, oldest first\n", "Age");
    for (const open_span& span :
         std::span{open}.first(std::min(open.size(), most_listed_unfinished))) {
      out << fmt::format("{:>12}  {}/{}\n{:>14}{}\n",
                         time_span_text(nanoseconds_between(span.time, summary_.counts.last)),
                         printable(span.provider), printable(span.name), "",
                         command_for(span, std::nullopt));
    }
    if (summary_.unpaired != 0)
      out << '\n' << summary_.unpaired << " Start or Stop events have no partner.\n";
  }

  [[nodiscard]] std::string file_arguments() const {
    if (files_.size() > most_named_files) return " FILE...";
    std::string words;
    for (const etl::trace_file& file : files_) words += " " + shell_word(file.path());
    return words;
  }

  /// The command that prints what happened in the span.
  [[nodiscard]] std::string command_for(const open_span& span, std::optional<moment> end) const {
    const std::string command = "evtrace decode" + file_arguments() + " --format text";
    if (span.activity != guid{}) return command + " --activity " + to_string(span.activity);
    return fmt::format("{} --tid {} --from {}{}", command, span.thread.id, utc_text(span.time),
                       end ? " --to " + utc_text(*end) : "");
  }

  std::span<const etl::trace_file> files_;
  trace_summary summary_;
};

}  // namespace

std::unique_ptr<event_output> make_summary(std::span<const etl::trace_file> files) {
  return std::make_unique<summary_output>(files);
}

}  // namespace evtrace::inline v1::exports
