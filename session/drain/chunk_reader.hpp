#pragma once

#include "session/drain/catalog.hpp"

namespace evtrace::inline v1::collect {

/// Reads one claim of one chunk, trusting nothing in it.
class chunk_reader {
 public:
  chunk_reader() = default;

  /// The first `skip` events are in the file already.
  chunk_reader(byte_view chunk, std::uint32_t skip) : chunk_{chunk}, skip_{skip} {}

  /// Takes note of how far the writer has published.
  void extend(detail::chunk_position published);

  /// Finds the next event. False at the end of what is published. Events that cannot be read are
  /// added to `damaged`: one of an unknown type alone, and after a broken record all the rest.
  bool peek(catalog& types, std::uint64_t& damaged);

  void consume() {
    offset_ +=
        static_cast<std::uint32_t>(sizeof(detail::record_header) + event.untrusted_payload.size());
    ++events_read_;
    event.related_activity.reset();
    event.continued_trace.reset();
    event.untrusted_stack = {};
    event.modules.clear();
  }

  [[nodiscard]] bool is_broken() const { return broken_; }

  /// Those consumed, skipped or written off.
  [[nodiscard]] std::uint32_t events_done() const { return std::max(events_read_, skip_); }

  writer_context writer;
  pending_event event;

 private:
  bool read_context(std::uint64_t key, byte_view content, catalog& types);

  byte_view chunk_;
  std::uint32_t skip_ = 0;
  std::uint32_t offset_ = 0;
  std::uint32_t events_read_ = 0;
  std::uint32_t bytes_published_ = 0;
  std::uint32_t events_published_ = 0;
  bool introduced_ = false;
  bool broken_ = false;
};

}  // namespace evtrace::inline v1::collect
