#pragma once

#include "decoder/windows/facts.hpp"
#include "support/spill_store.hpp"

namespace evtrace::inline v1::decode {

/// What later records say of earlier ones, by the earlier ones' numbers. There is as much of it as
/// the trace is long, so it is not held in memory.
class late_notes {
 public:
  /// Of some bytes in here. Never 0.
  using place = std::uint64_t;

  enum class note_kind : std::uint8_t { early_fact, kernel_frames, user_frames, runtime_frames };

  struct note {
    note_kind kind{};
    std::uint8_t pointer_size = 0;
    std::uint32_t process = no_id;  ///< Whose frames they are.
    place content = 0;
    place earlier = 0;  ///< The record's note before this one.
  };

  place keep(byte_view bytes);

  /// For bytes that are yet to come. They are empty if they never do.
  place promise() { return keep({}); }
  void fulfil(place promised, place content);

  void attach(std::uint64_t record, note added);

  /// It is to count after that record.
  void attach(std::uint64_t record, const fact& early);

  /// Calls visit(note, bytes) for each of the record's notes, the latest first.
  template <class Visit>
  void for_each_note(std::uint64_t record, Visit visit) {
    for (auto at = latest_notes_.read<place>(record * sizeof(place)); at != 0;) {
      const auto next = kept_.read<note>(at);
      visit(next, bytes_at(next.content));
      at = next.earlier;
    }
  }

  /// From the bytes of an early_fact.
  static fact fact_in(byte_view bytes);

 private:
  struct bytes_header {
    place moved_to = 0;
    std::uint64_t size = 0;
  };

  place append(byte_view bytes);

  /// Valid until the next call.
  byte_view bytes_at(place at);

  spill_store latest_notes_{"keep the stacks of a long trace"};
  spill_store kept_{"keep the stacks of a long trace"};
  place end_ = 8;
  std::vector<std::byte> bytes_;
};

}  // namespace evtrace::inline v1::decode
