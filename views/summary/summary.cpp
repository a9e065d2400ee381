#include "views/summary/summary.hpp"

#include "analysis/spans/span_tracker.hpp"
#include "views/summary/summary_forms.hpp"

namespace evtrace::inline v1::views {
namespace {

using namespace analysis;
using namespace decode;

class summary_output final : public event_output {
 public:
  summary_output(std::span<const etl::trace_file> files, next_commands next, summary_form form)
      : files_{files}, next_{std::move(next)}, form_{form} {}

  void write(text_buffer& out, const decoded_event& event) override { pass_over(out, event, {}); }

  void pass_over(text_buffer& /*out*/, const decoded_event& event, selection why) override {
    spans_.add(event, why);
    summary_.add(event, why);
  }

  void end(text_buffer& out) override {
    spans_.finish();
    summary_.events_lost = spans_.sources().events_lost();
    const summarised_trace trace{files_, summary_, spans_.clock(), next_};
    form_ == summary_form::json ? append_summary_json(out, trace) : append_summary_text(out, trace);
  }

 private:
  std::span<const etl::trace_file> files_;
  next_commands next_;
  summary_form form_;
  trace_summary summary_;
  span_tracker spans_{files_, span_tracker::starts::forgotten,
                      [this](const span& finished, span_ends) { summary_.add(finished); }};
};

}  // namespace

std::uint64_t summarised_trace::buffers_lost() const {
  std::uint64_t lost = 0;
  for (const etl::trace_file& file : files) lost += file.header().back.buffers_lost;
  return lost;
}

std::vector<std::pair<event_counts::kind, std::uint64_t>> summarised_trace::counts() const {
  std::vector<std::pair<event_counts::kind, std::uint64_t>> rows{summary.counts.by_kind.begin(),
                                                                 summary.counts.by_kind.end()};
  std::ranges::stable_sort(rows, std::greater{}, [](const auto& row) { return row.second; });
  return rows;
}

std::vector<const kind_statistics*> summarised_trace::kinds() const {
  std::vector<const kind_statistics*> found;
  for (const kind_statistics& next_kind : summary.spans.all) {
    if (next_kind.kind != nullptr) found.push_back(&next_kind);
  }
  std::ranges::sort(found, {}, [](const kind_statistics* of) { return of->kind->label(); });
  return found;
}

std::unique_ptr<event_output> make_summary(std::span<const etl::trace_file> files,
                                           next_commands next, summary_form form) {
  return std::make_unique<summary_output>(files, std::move(next), form);
}

}  // namespace evtrace::inline v1::views
