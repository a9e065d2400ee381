#include "summary.hpp"

#include "event_counts.hpp"
#include "session_provider.hpp"
#include "span_matcher.hpp"
#include "value_text.hpp"

namespace evtrace::inline v1::decode {
namespace {

constexpr std::size_t most_listed_losses = 50;

std::string time_span_text(std::int64_t nanoseconds) {
  const auto time = static_cast<double>(nanoseconds);
  if (nanoseconds < 1000) return fmt::format("{} ns", nanoseconds);
  if (nanoseconds < 1'000'000) return fmt::format("{:.1f} us", time / 1e3);
  return nanoseconds < 1'000'000'000 ? fmt::format("{:.2f} ms", time / 1e6)
                                     : fmt::format("{:.3f} s", time / 1e9);
}

/// Rounded to 14 bits, which is finer than is shown, so that memory does not grow with the trace.
struct durations {
  void add(std::int64_t nanoseconds, const open_span& span) {
    const int dropped =
        std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(nanoseconds))) - 14);
    ++histogram[nanoseconds >> dropped << dropped];
    if (count++ != 0 && nanoseconds <= longest) return;
    longest = nanoseconds;
    longest_span = span;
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
};

class summary_output final : public event_output {
 public:
  explicit summary_output(std::span<const etl::trace_file> files) : files_{files} {}

  void write(text_buffer& /*out*/, const decoded_event& event) override {
    if (event.schema->bookkeeping || (event.schema->origin == schema_origin::classic &&
                                      event.schema->shown.task == "EventTrace"))
      return;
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
      pairs_[span->provider + "/" + span->name].add(
          nanoseconds_between(span->time, event.record->time), *span);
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

  void write_pairs(text_buffer& out) {
    if (!pairs_.empty())
      out << fmt::format("\n{:>12} {:>10} {:>10} {:>10}  Start/Stop pair\n", "Count", "Median",
                         "99th", "Longest");
    for (const auto& [name, times] : pairs_) {
      const open_span& longest = times.longest_span;
      out << fmt::format("{:>12} {:>10} {:>10} {:>10}  {}\n", times.count,
                         time_span_text(times.percentile(50)), time_span_text(times.percentile(99)),
                         time_span_text(times.longest), printable(name));
      out << fmt::format("{:>14}longest: from {} {}\n", "", utc_text(longest.time),
                         longest.activity != guid{} ? "--activity " + to_string(longest.activity)
                                                    : fmt::format("--tid {}", longest.thread));
    }
    unpaired_ += spans_.take_unfinished().size();
    if (unpaired_ != 0) out << '\n' << unpaired_ << " Start or Stop events have no partner.\n";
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
