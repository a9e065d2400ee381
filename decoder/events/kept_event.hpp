#pragma once

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// A copy of an event that outlives its batch, though not the reading.
class kept_event : public event {
 public:
  explicit kept_event(const event& original,
                      std::pmr::memory_resource* memory = std::pmr::new_delete_resource())
      : event{}, bytes_{memory} {
    assign(original);
  }

  /// It reuses its memory.
  void assign(const event& original) {
    static_cast<event&>(*this) = original;
    span = nullptr;
    bytes = bytes_of(bytes_.assign(as_text({bytes, size}))).data();
    if (extras == &no_extras && writer->source != nullptr) [[likely]]
      return;
    if (writer->source == nullptr) writer = &(writer_ = *writer);
    const std::array names{&writer_.host, &writer_.process_name, &writer_.thread_name};
    bytes_ += as_text(extras->completed);
    for (const std::string_view* const name : names) bytes_ += *name;
    byte_reader copy{bytes_of(bytes_)};
    bytes = copy.bytes(size).data();
    extras = &(extras_ = *extras);
    extras_.completed = copy.bytes(extras_.completed.size());
    for (std::string_view* const name : names) *name = as_text(copy.bytes(name->size()));
  }

  kept_event(const kept_event&) = delete;
  kept_event& operator=(const kept_event&) = delete;
  ~kept_event() = default;

  /// Roughly, the memory that it takes.
  [[nodiscard]] std::size_t weight() const { return sizeof *this + bytes_.size(); }

 private:
  event_extras extras_;
  event_writer writer_;  ///< Only of a live session, which forgets its own.
  std::pmr::string bytes_;
};

}  // namespace evtrace::inline v1::decode
