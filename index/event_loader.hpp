#pragma once

#include "index/trace_index.hpp"

namespace evtrace::inline v1::indexing {

/// Gets the records of an index's events from the trace. Each thread needs its own. It is quickest
/// in the order of the events.
class event_loader {
 public:
  explicit event_loader(const trace_index& index);

  /// It is valid until the next call. Throws if the file has changed since it was read.
  const decode::event& load(std::uint64_t serial);

  const decode::decoded_event& decode(std::uint64_t serial) {
    if (decoded_serial_ != serial) decoded_.decode(load(serial));
    decoded_serial_ = serial;
    return decoded_;
  }

  /// Null for the serial 0.
  std::shared_ptr<const decode::kept_event> keep(std::uint64_t serial) {
    return serial != 0 ? std::make_shared<decode::kept_event>(load(serial)) : nullptr;
  }

  /// The span with copies of its Start and Stop.
  decode::kept_span keep(const decode::span& found) {
    return {found, keep(found.was_never_open() ? 0 : found.serial), keep(found.stop_serial)};
  }

 private:
  struct cached_buffer {
    const etl::buffer_entry* place = nullptr;
    std::vector<std::byte> storage;
    std::uint32_t start = 0;  ///< Of the part that has been read.
    byte_view bytes;
    unsigned reads = 0;
  };

  cached_buffer& entry_for(const etl::buffer_entry* place);
  bool take_from(const cached_buffer& buffer);

  const trace_index& index_;
  std::vector<cached_buffer> cache_;  ///< The one that was used last is first.
  decode::event event_{};
  etl::record record_;
  std::uint64_t decoded_serial_ = 0;
  decode::decoded_event decoded_;
};

/// Gives the events of an index to another reading, which may then filter by what the first found.
class index_source final : public decode::event_source {
 public:
  explicit index_source(const trace_index& index) : count_{index.event_count()}, loader_{index} {}

  bool fill(decode::event_batch& batch) override;

 private:
  std::uint64_t count_;
  std::uint64_t given_ = 0;
  event_loader loader_;
};

}  // namespace evtrace::inline v1::indexing
