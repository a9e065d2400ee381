#include "decoder/outputs/output_file.hpp"

#include <fcntl.h>

#include "manifest/model/session_provider.hpp"

namespace evtrace::inline v1::decode {

output_file::output_file(event_output& format, const std::string& path)
    : format_{&format}, name_{path.empty() ? "standard output" : path} {
  if (!path.empty()) file_ = open_file(path, O_WRONLY | O_CREAT | O_TRUNC);
  format_->begin(text_);
}

void output_file::flush() {
  write_all(file_ ? file_.get() : STDOUT_FILENO, text_.view(), name_);
  text_.clear();
}

void output_file::finish() {
  format_->end(text_);
  flush();
}

written_events write_events(event_stream& events, event_filter& filter,
                            std::span<output_file> outputs,
                            const std::function<void()>& now_and_then) {
  written_events written;
  std::uint64_t seen = 0;
  while (const decoded_event* event = events.next()) {
    if (++seen % 4096 == 0 && now_and_then) now_and_then();
    if (const selection selected = filter.select(*event); !selected.passes()) {
      for (output_file& output : outputs) output.pass_over(*event, selected);
      continue;
    }
    ++written.all;
    if (event->provider() != model::session_provider_id) ++written.of_programs;
    for (output_file& output : outputs) output.write(*event);
  }
  return written;
}

}  // namespace evtrace::inline v1::decode
