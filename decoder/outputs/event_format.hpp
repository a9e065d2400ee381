#pragma once

#include <memory>

#include "decoder/events/type_cache.hpp"
#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::decode {

struct output_options {
  bool colour = false;          ///< Text.
  bool bookkeeping = false;     ///< Text: also the records that only help to decode others.
  bool cell_per_field = false;  ///< CSV: as tracerpt has it, so that rows differ in length.
  bool raw_times = false;       ///< XML: the trace's ticks instead of UTC.
};

/// A format that prints event by event, so that several threads can share the work.
class event_format {
 public:
  event_format() = default;
  event_format(const event_format&) = delete;
  event_format& operator=(const event_format&) = delete;
  virtual ~event_format() = default;

  virtual void begin(text_buffer& /*out*/) {}
  /// In how many scopes a log statement is. It must see each one that is printed, in order.
  virtual std::uint32_t depth_of(const event& /*statement*/) { return 0; }
  virtual void print(text_buffer& out, const decoded_event& event, std::uint32_t depth) = 0;
  virtual void end(text_buffer& /*out*/) {}

  /// A new one with the same options.
  [[nodiscard]] virtual std::unique_ptr<event_format> twin() const = 0;
};

std::unique_ptr<event_format> make_xml_output(const output_options& options);
std::unique_ptr<event_format> make_text_output(const output_options& options);
std::unique_ptr<event_format> make_json_output(const output_options& options);
std::unique_ptr<event_format> make_csv_output(const output_options& options);

}  // namespace evtrace::inline v1::decode
