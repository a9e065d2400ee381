#include "decoder/outputs/output_driver.hpp"

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {

output_driver::output_driver(event_output& format, text_sink send)
    : format_{&format}, send_{std::move(send)} {
  format_->begin(text_);
}

void output_driver::append(std::string_view text) {
  flush();
  send_(text);
}

void output_driver::flush() {
  send_(text_.view());
  text_.clear();
}

void output_driver::finish() {
  format_->end(text_);
  flush();
}

std::uint64_t write_events(event_stream& events, event_filter& filter, output_driver& output) {
  std::uint64_t of_programs = 0;
  while (const decoded_event* event = events.next()) {
    const selection selected = filter.select(*event);
    if (selected.passes() && event->provider() != model::session_provider_id) ++of_programs;
    output.take(*event, selected);
  }
  return of_programs;
}

}  // namespace evtrace::inline v1::decode
