#pragma once

#include <memory_resource>

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// A copy that outlives the buffer that its record came from, though not the learner.
class kept_event {
 public:
  kept_event() = default;
  explicit kept_event(std::pmr::memory_resource* memory) : bytes_{memory} {}
  explicit kept_event(const learned_record& record) { assign(record); }

  /// With its symbols.
  explicit kept_event(const decoded_event& event) { assign(event); }

  kept_event(const kept_event&) = delete;
  kept_event& operator=(const kept_event&) = delete;

  /// Reuses its memory.
  void assign(const decoded_event& event) {
    assign(*event.record);
    stack_ = event.stack;
    notes_ = event.notes;
  }

  [[nodiscard]] const learned_record& record() const { return record_; }

  void restore(decoded_event& into) const {
    decode_record(record_, into);
    into.stack = stack_;
    if (!notes_.empty()) into.set_notes(notes_);
  }

  /// Roughly, the memory that it takes.
  [[nodiscard]] std::size_t weight() const {
    return sizeof *this + weight_of(record_, stack_, notes_);
  }

  static std::size_t weight_beyond_itself(const decoded_event& event) {
    return weight_of(*event.record, event.stack, event.notes);
  }

 private:
  static std::size_t weight_of(const learned_record& record, const std::vector<stack_frame>& stack,
                               const std::vector<std::string>& notes) {
    std::size_t total = record.items.size() + record.payload.size() + record.completed.size() +
                        (record.stack.size() + record.code_pointers.size()) * sizeof(code_address);
    for (const stack_frame& call : stack)
      total += sizeof call + call.module.size() + call.function.size() + call.file.size();
    for (const std::string& note : notes) total += sizeof(std::string) + note.size();
    return total;
  }

  void assign(const learned_record& record) {
    record_ = record;
    bytes_.assign(as_text(record.items)).append(as_text(record.payload));
    record_.items = bytes_of(bytes_).first(record.items.size());
    record_.payload = bytes_of(bytes_).subspan(record.items.size());
  }

  learned_record record_;
  std::pmr::string bytes_;
  std::vector<stack_frame> stack_;
  std::vector<std::string> notes_;
};

}  // namespace evtrace::inline v1::decode
