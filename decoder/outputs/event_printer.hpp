#pragma once

#include "decoder/outputs/event_format.hpp"
#include "decoder/pipeline/trace_reading.hpp"
#include "decoder/text/text_stream.hpp"

namespace evtrace::inline v1::decode {

/// Prints the events that pass the filters. On any number of threads it writes the same bytes.
class event_printer final : public trace_consumer {
 public:
  event_printer(std::unique_ptr<event_format> format, text_sink sink);

  void take(const event_batch& batch) override;
  void work_on(const event_batch& batch) override;
  void deliver(const event_batch& batch) override;
  void finish() override;

 private:
  /// It is aligned, so that no two threads write to one cache line.
  struct alignas(128) lane {
    std::unique_ptr<event_format> format;
    std::vector<std::uint32_t> depths;  ///< Of the batch's log statements that pass.
    decoded_event decoded;
    text_buffer text;
  };

  std::unique_ptr<event_format> format_;
  text_stream out_;
  std::vector<lane> lanes_{max_lanes};
};

}  // namespace evtrace::inline v1::decode
