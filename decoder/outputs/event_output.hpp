#pragma once

#include <memory>

#include "decoder/events/per_schema_cache.hpp"
#include "decoder/filter/selection.hpp"
#include "decoder/text/text_buffer.hpp"

namespace evtrace::inline v1::decode {

struct output_options {
  bool colour = false;          ///< Text.
  bool bookkeeping = false;     ///< Text: also the records that only help to decode others.
  bool cell_per_field = false;  ///< CSV: as tracerpt has it, so that rows differ in length.
  bool raw_times = false;       ///< XML: the trace's ticks instead of UTC.
};

/// One output format. It appends to a buffer, which its caller empties whenever it likes.
class event_output {
 public:
  event_output() = default;
  event_output(const event_output&) = delete;
  event_output& operator=(const event_output&) = delete;
  virtual ~event_output() = default;

  virtual void begin(text_buffer& /*out*/) {}
  virtual void write(text_buffer& out, const decoded_event& event) = 0;
  /// Gets each event that a filter drops. An output of spans needs them for the other ends.
  virtual void pass_over(text_buffer& /*out*/, const decoded_event& /*event*/, selection /*why*/) {}
  /// A live source has nothing more for now.
  virtual void catch_up() {}
  virtual void end(text_buffer& /*out*/) {}
};

/// A format that prints event by event, so that several threads can share the work.
class printing_output : public event_output {
 public:
  void write(text_buffer& out, const decoded_event& event) final {
    print(out, event, depth_of(*event.record));
  }

  /// In how many scopes a log statement is. It must see each record that is printed, in order.
  std::uint32_t depth_of(const learned_record& record) {
    return record.schema->statement != nullptr ? follow_scopes(record) : 0;
  }

  virtual void print(text_buffer& out, const decoded_event& event, std::uint32_t depth) = 0;
  /// A new one with the same options.
  [[nodiscard]] virtual std::unique_ptr<printing_output> twin() const = 0;

 private:
  virtual std::uint32_t follow_scopes(const learned_record& /*statement*/) { return 0; }
};

std::unique_ptr<event_output> make_xml_output(const output_options& options);
std::unique_ptr<event_output> make_text_output(const output_options& options);
std::unique_ptr<event_output> make_json_output(const output_options& options);
std::unique_ptr<event_output> make_csv_output(const output_options& options);

}  // namespace evtrace::inline v1::decode
