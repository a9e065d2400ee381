#pragma once

#include "decoder/event_stream.hpp"
#include "decoder/filter/event_filter.hpp"
#include "decoder/outputs/event_output.hpp"

namespace evtrace::inline v1::decode {

/// Gives events to an output format, and hands its text on in large pieces.
class output_driver {
 public:
  using text_sink = std::function<void(std::string_view)>;

  output_driver(event_output& format, text_sink send);

  /// Writes the event if it passes, and else has the format pass over it.
  void take(const decoded_event& event, selection selected) {
    selected.passes() ? format_->write(text_, event) : format_->pass_over(text_, event, selected);
    if (text_.size() >= write_size) flush();
  }

  /// Text that a twin of the format has printed.
  void append(std::string_view text);

  void flush();
  void finish();

 private:
  static constexpr std::size_t write_size = 128 << 10;

  event_output* format_;
  text_sink send_;
  text_buffer text_;
};

/// Gives the output each event that the stream has now. Returns how many passed the filter, without
/// those that the trace session added.
std::uint64_t write_events(event_stream& events, event_filter& filter, output_driver& output);

}  // namespace evtrace::inline v1::decode
