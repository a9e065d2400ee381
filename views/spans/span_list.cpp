#include "views/spans/span_list.hpp"

#include "analysis/spans/kind_pattern.hpp"
#include "analysis/spans/span_tracker.hpp"
#include "decoder/text/escaping.hpp"
#include "support/largest.hpp"
#include "support/tell.hpp"
#include "views/spans/span_json.hpp"
#include "views/spans/span_words.hpp"

namespace evtrace::inline v1::views {
namespace {

using namespace analysis;
using namespace decode;

class span_list final : public event_output {
 public:
  span_list(std::span<const etl::trace_file> files, span_list_options options)
      : is_json_{options.json},
        top_{options.top.value_or(0)},
        slower_than_{options.slower_than},
        name_{std::move(options.name)},
        spans_{files, span_tracker::starts::kept,
               [this](const span& found, span_ends ends) { add(found, ends); }} {
    if (options.top) slowest_.emplace(*options.top);
  }

  void write(text_buffer& out, const decoded_event& event) override { pass_over(out, event, {}); }

  void pass_over(text_buffer& out, const decoded_event& event, selection why) override {
    out_ = &out;
    spans_.add(event, why);
  }

  void end(text_buffer& out) override {
    out_ = &out;
    spans_.finish();
    name_.require_among(spans_.kinds());
    if (passed_ == 0) {
      tell(fmt::format("no span{} passes the filters; `evtrace summary` lists what there is",
                       slower_than_ ? " slower than " + duration_text(*slower_than_) : ""));
    }
    if (!slowest_) return;
    for (const std::string& line : slowest_->take()) after_heading() << line;
    if (passed_ > top_ && longest_open_ > longest_ranked_ && longest_ranked_ != 0) {
      tell(fmt::format("one that never finished had been open for {}; --slower-than lists it",
                       duration_text(longest_open_)));
    }
  }

 private:
  void add(const span& found, span_ends ends) {
    if (!found.selected || !name_.matches(*found.kind)) return;
    if (slower_than_ && (!found.ran_throughout() || found.time.length() <= *slower_than_)) return;
    ++passed_;
    if (!slowest_) return append(after_heading(), found, ends);
    nanoseconds& longest = found.is_ranked() ? longest_ranked_ : longest_open_;
    if (found.ran_throughout()) longest = std::max(longest, found.time.length());
    // Those whose time says nothing come last, the oldest first.
    const nanoseconds rank = found.time.length() - (found.is_ranked() ? 0 : INT64_MAX);
    if (!slowest_->would_keep(rank)) return;
    cell_.clear();
    append(cell_, found, ends);
    slowest_->add(rank, std::string{cell_.view()});
  }

  text_buffer& after_heading() {
    if (!is_json_ && !std::exchange(has_heading_, true))
      *out_ << fmt::format("{:<30} {:>10} {:>7}  {:<36}  Span\n", "Start", "Duration", "Thread",
                           "Activity");
    return *out_;
  }

  void pad_to(text_buffer& out, std::size_t width) {
    const std::size_t spaces = width - std::min(width - 1, padded_.size());
    std::fill_n(out.extend(spaces), spaces, ' ');
    out << padded_.view();
    padded_.clear();
  }

  void append(text_buffer& out, const span& found, span_ends ends) {
    if (is_json_) {
      json_.append(out << '{', found, ends);
      out << "}\n";
      return;
    }
    times_.append(out, spans_.clock().at(found.time.start));
    found.duration() ? append_duration(padded_, found.time.length())
                     : static_cast<void>(padded_ << '?');
    pad_to(out, 11);
    padded_ << found.thread.thread;
    pad_to(out, 8);
    found.activity != guid{} ? out << "  " << found.activity : out << fmt::format("  {:<36}", '-');
    out << "  " << terminal_text{found.kind->provider} << '/' << terminal_text{found.kind->name};
    if (const std::string_view fields = words_.fields(ends); !fields.empty())
      out << ' ' << terminal_text{fields};
    if (!found.duration()) out << " (" << state_text(found) << ')';
    out << '\n';
  }

  bool is_json_;
  std::size_t top_;
  std::optional<nanoseconds> slower_than_;
  std::size_t passed_ = 0;
  nanoseconds longest_ranked_ = 0;
  nanoseconds longest_open_ = 0;
  bool has_heading_ = false;
  kind_pattern name_;
  span_tracker spans_;
  std::optional<largest<std::string>> slowest_;
  text_buffer* out_ = nullptr;
  text_buffer cell_;
  text_buffer padded_;
  span_json json_{spans_.clock()};
  event_wording words_;
  time_formatter times_;
};

}  // namespace

std::unique_ptr<event_output> make_span_list(std::span<const etl::trace_file> files,
                                             span_list_options options) {
  return std::make_unique<span_list>(files, std::move(options));
}

}  // namespace evtrace::inline v1::views
