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

  kept_event(const kept_event&) = delete;
  kept_event& operator=(const kept_event&) = delete;
  ~kept_event() = default;

  /// Reuses its memory.
  void assign(const event& original) {
    static_cast<event&>(*this) = original;
    span = nullptr;
    bytes_.assign(as_text({bytes, size})).append(as_text(extras->completed));
    bytes = bytes_of(bytes_).data();
    if (extras == &no_extras) return;
    extras = &(extras_ = *extras);
    extras_.completed = bytes_of(bytes_).subspan(size);
  }

  /// Roughly, the memory that it takes.
  [[nodiscard]] std::size_t weight() const { return sizeof *this + bytes_.size(); }

 private:
  event_extras extras_;
  std::pmr::string bytes_;
};

}  // namespace evtrace::inline v1::decode
