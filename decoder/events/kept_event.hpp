#pragma once

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// A copy that outlives the buffer that its record came from, though not the learner.
class kept_event {
 public:
  explicit kept_event(const learned_record& record) : record_{record} {
    bytes_.reserve(record.items.size() + record.payload.size());
    bytes_.insert(bytes_.end(), record.items.begin(), record.items.end());
    bytes_.insert(bytes_.end(), record.payload.begin(), record.payload.end());
    record_.items = byte_view{bytes_}.first(record.items.size());
    record_.payload = byte_view{bytes_}.subspan(record.items.size());
  }

  /// With its symbols.
  explicit kept_event(const decoded_event& event) : kept_event{*event.record} {
    stack_ = event.stack;
    notes_ = event.notes;
  }

  kept_event(const kept_event&) = delete;
  kept_event& operator=(const kept_event&) = delete;

  void restore(decoded_event& into) const {
    decode_record(record_, into);
    into.stack = stack_;
    if (!notes_.empty()) into.set_notes(notes_);
  }

  /// Roughly, the memory that it takes.
  [[nodiscard]] std::size_t weight() const {
    std::size_t total =
        sizeof *this + bytes_.size() +
        (record_.stack.size() + record_.code_pointers.size()) * sizeof(code_address);
    for (const stack_frame& call : stack_)
      total += sizeof call + call.module.size() + call.function.size() + call.file.size();
    for (const std::string& note : notes_) total += sizeof(std::string) + note.size();
    return total;
  }

 private:
  learned_record record_;
  std::vector<std::byte> bytes_;
  std::vector<stack_frame> stack_;
  std::vector<std::string> notes_;
};

}  // namespace evtrace::inline v1::decode
