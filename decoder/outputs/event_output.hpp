#pragma once

#include <memory>

#include "decoder/events/decoded_event.hpp"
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
  virtual void end(text_buffer& /*out*/) {}
};

std::unique_ptr<event_output> make_xml_output(const output_options& options);
std::unique_ptr<event_output> make_text_output(const output_options& options);
std::unique_ptr<event_output> make_json_output(const output_options& options);
std::unique_ptr<event_output> make_csv_output(const output_options& options);
std::unique_ptr<event_output> make_perfetto_output(const output_options& options);

/// Text that an output renders once for each schema, and again if an event's descriptor differs.
template <class Rendered>
class per_schema_cache {
 public:
  template <class Render>
  const Rendered& get(const decoded_event& event, Render render) {
    if (event.schema->serial >= entries_.size()) [[unlikely]]
      entries_.resize(event.schema->serial + 1);
    entry& cached = entries_[event.schema->serial];
    const identity current = identity_of(event);
    if (!cached.rendered || cached.made_for != current) [[unlikely]]
      cached = {current, std::make_unique<Rendered>(render())};
    return *cached.rendered;
  }

 private:
  /// The provider's GUID and the descriptor, which lie together in the header.
  struct identity {
    guid provider;
    std::uint64_t numbers;
    std::uint64_t keywords;
    friend bool operator==(const identity&, const identity&) = default;
  };

  static identity identity_of(const decoded_event& event) {
    return byte_reader{
        std::as_bytes(std::span{&event.header(), 1}).subspan(offsetof(etl::event_header, provider))}
        .read<identity>();
  }

  struct entry {
    identity made_for{};
    std::unique_ptr<Rendered> rendered;
  };
  std::vector<entry> entries_;
};

}  // namespace evtrace::inline v1::decode
