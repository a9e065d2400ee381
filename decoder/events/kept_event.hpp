#pragma once

#include "decoder/events/decoded_event.hpp"

namespace evtrace::inline v1::decode {

/// A copy of an event that outlives its batch, though not the reading.
class kept_event : public event {
 public:
  explicit kept_event(const event& original,
                      std::pmr::memory_resource* memory = std::pmr::new_delete_resource())
      : event{original}, extras_{*extras}, bytes_{as_text({bytes, size}), memory} {
    span = nullptr;
    bytes_ += as_text(extras->completed);
    if (writer->source == nullptr) writer = &(writer_ = *writer);
    const std::array names{&writer_.host, &writer_.process_name, &writer_.thread_name};
    for (const std::string_view* const name : names) bytes_ += *name;
    byte_reader copy{bytes_of(bytes_)};
    bytes = copy.bytes(size).data();
    extras_.completed = copy.bytes(extras->completed.size());
    for (std::string_view* const name : names) *name = as_text(copy.bytes(name->size()));
    extras = &extras_;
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
