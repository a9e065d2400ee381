#pragma once

#include <deque>
#include <unordered_map>

#include "decoder/text/time_text.hpp"
#include "decoder/windows/late_notes.hpp"
#include "etl/read/located_record.hpp"
#include "support/recent_map.hpp"

namespace evtrace::inline v1::decode {

/// Gives events their stacks. Windows writes a stack after its event: whole, or the kernel's part
/// at once and the rest when the thread leaves the kernel. A part may be only a key, which is
/// defined when it drops out of Windows' cache, and is then used again.
class stack_joiner {
 public:
  static constexpr std::size_t max_frames_in_a_part = 512;

  explicit stack_joiner(late_notes& notes) : notes_{notes} {}

  void add(std::uint64_t number, const etl::located_record& record, const fact& found);

  /// How many parts of stacks have a key that has not been defined.
  [[nodiscard]] std::uint64_t undefined_parts() const;

 private:
  struct candidate {
    moment time;
    std::uint64_t number;
    std::uint32_t thread;
    std::uint16_t processor;
    std::uint8_t parts = 0;
    bool awaits_user_part = false;
  };

  struct keyed_frames {
    late_notes::place frames = 0;
    bool is_defined = false;
    std::uint64_t uses = 0;
  };

  enum class extent : std::uint8_t { kernel_part, user_part, whole };

  late_notes::place keep_frames(const etl::record& record, const fact& found);
  late_notes::place frames_for(std::uint64_t key);
  void define_key(const etl::record& record, const fact& found);
  void add_inline(const etl::located_record& record, const fact& found);
  void add_part(const etl::located_record& record, const fact& found, extent part,
                late_notes::place frames);
  void add_runtime_stack(const etl::record& record, const fact& found);
  candidate* event_for(const etl::located_record& record, const fact& found, extent part);

  late_notes& notes_;
  std::deque<candidate> recent_;
  std::unordered_map<std::uint64_t, keyed_frames> keys_;
  std::unordered_map<std::uint32_t, late_notes::place> awaited_user_parts_;  ///< By thread.
  recent_map<std::uint32_t, std::uint64_t, 1 << 12> last_of_runtime_;        ///< By thread.
};

}  // namespace evtrace::inline v1::decode
