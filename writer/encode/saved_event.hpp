#pragma once

#include "writer/encode/pending_event.hpp"

namespace evtrace::inline v1::collect {

/// A copy of an event that outlives its chunk.
class saved_event {
 public:
  saved_event() = default;
  saved_event(const saved_event&) = delete;
  saved_event& operator=(const saved_event&) = delete;
  ~saved_event() = default;

  /// It reuses its memory, unless that is far too much.
  void assign(const writer_context& its_writer, const pending_event& original, std::uint64_t when) {
    writer = its_writer;
    event = original;
    time = when;
    bytes_.assign(as_text(original.untrusted_payload));
    if (!original.untrusted_stack.empty()) bytes_ += as_text(original.untrusted_stack);
    if (bytes_.capacity() > 2 * bytes_.size() + 256) [[unlikely]]
      bytes_.shrink_to_fit();
    event.untrusted_payload = bytes_of(bytes_).first(original.untrusted_payload.size());
    event.untrusted_stack = bytes_of(bytes_).subspan(original.untrusted_payload.size());
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  writer_context writer;
  pending_event event;
  std::uint64_t time = 0;

 private:
  std::string bytes_;
};

}  // namespace evtrace::inline v1::collect
