#include "export/summary/summary.hpp"

#include "analysis/event_counts.hpp"
#include "analysis/span_matcher.hpp"
#include "decoder/text/value_text.hpp"
#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t most_listed_losses = 50;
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

/// Rounded to 14 bits, which is finer than is shown, so that memory does not grow with the trace.
struct durations {
  void add(const open_span& span, moment end) {
    const std::int64_t nanoseconds = nanoseconds_between(span.time, end);
    const int dropped =
        std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(nanoseconds))) - 14);
    ++histogram[nanoseconds >> dropped << dropped];
    if (count++ != 0 && nanoseconds <= longest) return;
    longest = nanoseconds;
    longest_span = span;
    longest_end = end;
  }

  [[nodiscard]] std::int64_t percentile(std::uint64_t percent) const {
    std::uint64_t seen = 0;
    for (const auto& [nanoseconds, times] : histogram) {
      seen += times;
      if (seen * 100 >= count * percent) return seen == count && times == 1 ? longest : nanoseconds;
    }
    return longest;
  }

  std::map<std::int64_t, std::uint64_t> histogram;
  std::uint64_t count = 0;
  std::int64_t longest = 0;
  open_span longest_span{};
  moment longest_end{};
};

class summary_output final : public event_output {
 public:
  explicit summary_output(std::span<const etl::trace_file> files) : files_{files} {}

  void write(text_buffer& /*out*/, const decoded_event& event) override {
    if (event.schema->bookkeeping || event.schema->describes_the_file()) return;
    if (event.provider == model::session_provider_id) {
      if (++gap_count_ <= most_listed_losses)
        gaps_.push_back(fmt::format("  {}  {}\n", utc_text(event.record->time),
                                    printable(values_.message(event))));
      return;
    }
    counts_.add(event);
    const scope_edge edge = edge_of(event);
    if (edge == scope_edge::enter) unpaired_ += spans_.start(event, "").size();
    if (edge != scope_edge::leave) return;
    if (const std::optional<open_span> span = spans_.stop(event)) {
      pairs_[span->provider + "/" + span->name].add(*span, event.record->time);
    } else {
      ++unpaired_;
    }
  }

  void end(text_buffer& out) override {
    std::uint64_t lost = 0;
    std::uint64_t buffers_lost = 0;
    for (const etl::trace_file& file : files_) {
      out << "File    " << printable(file.path()) << '\n';
      lost += file.header().front.events_lost;
      buffers_lost += file.header().back.buffers_lost;
    }
    out << "Events  " << counts_.total << '\n';
    if (counts_.total != 0) {
      out << fmt::format("Time    {} to {} ({})\n", utc_text(counts_.first), utc_text(counts_.last),
                         time_span_text(nanoseconds_between(counts_.first, counts_.last)));
    }
    out << "Lost    " << lost
        << (buffers_lost != 0 ? fmt::format(" events and {} buffers", buffers_lost) : "");
    out << (lost + buffers_lost != 0 && gaps_.empty() ? "; the trace does not mark where\n" : "\n");
    for (const std::string& gap : gaps_) out << gap;
    if (gap_count_ > gaps_.size())
      out << "  and at " << gap_count_ - gaps_.size()
          << " more places, which `decode --event EventsLost` lists\n";
    write_counts(out);
    write_pairs(out);
    write_unfinished(out);
  }

 private:
  void write_counts(text_buffer& out) const {
    std::vector<std::pair<event_counts::kind, std::uint64_t>> rows{counts_.by_kind.begin(),
                                                                   counts_.by_kind.end()};
    std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) { return row.second; });
    if (!rows.empty())
      out << fmt::format("\n{:>12} {:>6} {:>7}  Event\n", "Count", "Id", "Version");
    for (const auto& [kind, count] : rows) {
      out << fmt::format("{:>12} {:>6} {:>7}  {}/{}\n", count, kind.id, kind.version,
                         printable(kind.provider), printable(kind.name));
    }
  }

  void write_pairs(text_buffer& out) const {
    if (!pairs_.empty())
      out << fmt::format("\n{:>12} {:>10} {:>10} {:>10}  Start/Stop pair\n", "Count", "Median",
                         "99th", "Longest");
    for (const auto& [name, times] : pairs_) {
      out << fmt::format("{:>12} {:>10} {:>10} {:>10}  {}\n", times.count,
                         time_span_text(times.percentile(50)), time_span_text(times.percentile(99)),
                         time_span_text(times.longest), printable(name));
      out << fmt::format("{:>14}longest: {}\n", "",
                         command_for(times.longest_span, times.longest_end));
    }
  }

  /// After a hang or a crash, these are the ones to look at.
  void write_unfinished(text_buffer& out) {
    const std::vector<open_span> open = spans_.take_unfinished();
    if (!open.empty())
      out << fmt::format("\n{:>12}  Unfinished when the trace ends, oldest first\n", "Age");
    for (const open_span& span :
         std::span{open}.first(std::min(open.size(), most_listed_unfinished))) {
      out << fmt::format(
          "{:>12}  {}/{}\n{:>14}{}\n", time_span_text(nanoseconds_between(span.time, counts_.last)),
          printable(span.provider), printable(span.name), "", command_for(span, std::nullopt));
    }
    unpaired_ += open.size();
    if (unpaired_ != 0) out << '\n' << unpaired_ << " Start or Stop events have no partner.\n";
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
    return fmt::format("{} --tid {} --from {}{}", command, span.thread, utc_text(span.time),
                       end ? " --to " + utc_text(*end) : "");
  }

  std::span<const etl::trace_file> files_;
  event_counts counts_;
  std::vector<std::string> gaps_;
  std::size_t gap_count_ = 0;
  span_matcher spans_;
  std::map<std::string, durations> pairs_;
  std::uint64_t unpaired_ = 0;
  value_formatter values_;
};

}  // namespace

std::unique_ptr<event_output> make_summary(std::span<const etl::trace_file> files) {
  return std::make_unique<summary_output>(files);
}

}  // namespace evtrace::inline v1::decode
