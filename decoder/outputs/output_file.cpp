#include "decoder/outputs/output_file.hpp"

#include <fcntl.h>

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {

output_file::output_file(event_output& format, const std::string& path)
    : format_{&format}, name_{path.empty() ? "standard output" : path} {
  if (!path.empty()) file_ = open_file(path, O_WRONLY | O_CREAT | O_TRUNC);
  format_->begin(text_);
}

void output_file::send(std::string_view text) const {
  write_all(file_ ? file_.get() : STDOUT_FILENO, text, name_);
}

void output_file::append(std::string_view text) {
  flush();
  send(text);
}

void output_file::flush() {
  send(text_.view());
  text_.clear();
}

void output_file::finish() {
  format_->end(text_);
  flush();
}

std::uint64_t write_events(event_stream& events, event_filter& filter, output_file& output) {
  std::uint64_t of_programs = 0;
  while (const decoded_event* event = events.next()) {
    const selection selected = filter.select(*event);
    if (selected.passes() && event->provider() != model::session_provider_id) ++of_programs;
    output.take(*event, selected);
  }
  return of_programs;
}

}  // namespace evtrace::inline v1::decode
