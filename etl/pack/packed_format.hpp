#pragma once

#include <evtrace/detail/spans/activity_ids.hpp>
#include <vector>

#include "base/text.hpp"
#include "etl/format/layout.hpp"

namespace evtrace::inline v1::etl::packing {

// What the packer and the unpacker share. docs/file-format.md specifies it.

/// The streams of commands, of times and of payloads follow it.
struct content_header {
  std::uint32_t commands_size;
  std::uint32_t times_size;
  std::uint64_t checksum;
};

/// Fletcher's sums. One wrong byte would otherwise change all the times behind it, in silence.
inline std::uint64_t checksum_of(content_header header, byte_view streams) {
  std::uint64_t sum = std::uint64_t{header.times_size} << 32 | header.commands_size;
  std::uint64_t sum_of_sums = sum;
  byte_reader rest{streams};
  while (rest.rest().size() >= 8) sum_of_sums += sum += rest.read<std::uint64_t>();
  while (!rest.at_end()) sum_of_sums += sum += rest.read<std::uint8_t>();
  return sum ^ std::rotl(sum_of_sums, 32);
}

/// A command below these is a record. It is eight times its shape, plus its activity_code.
enum command : std::uint8_t {
  far_shape = 0xD8,    ///< Such a record, whose shape's number follows.
  near_thread = 0xE0,  ///< Plus the thread's number.
  far_thread = 0xFC,   ///< Its number follows.
  new_thread,
  new_shape,
  loosen_shape  ///< Its number follows. It gets the next payload_rule.
};

enum activity_code : std::uint8_t {
  same_activity,
  no_activity,
  next_root,
  next_child,     ///< Of the thread's activity.
  next_child_of,  ///< A reference to the related activity follows.
  any_activity,   ///< A reference to it follows.
  any_child       ///< References to the related activity and to its own follow.
};

/// The low two bits of a reference. The others say how far its number is from the thread's newest.
enum reference_kind : std::uint8_t { recent_id, root_id, child_id, whole_id };

/// What the records of a shape have in common with its first.
enum class payload_rule : std::uint8_t { same_bytes, same_size, any };

/// A record's first two bytes are its size, and a shape has those from here on.
inline constexpr std::size_t shape_start = 2;

inline constexpr item_header related_item{sizeof(item_header) + sizeof(guid),
                                          item_type::related_activity, 0, sizeof(guid)};

using activity_id = detail::activity_words;

/// What the records of one thread have said of its activities, and what may thus come next.
struct thread_history {
  std::uint64_t ids = 0;  ///< As a record has them: the thread's, and above it the process's.
  activity_id activity{};
  std::uint64_t newest = 0;  ///< The number of its last Start.
  std::uint64_t seed = 0;    ///< Of its families.

  [[nodiscard]] activity_id root(std::uint64_t number) const {
    return in_family(detail::root_family(number, seed), number);
  }
  static activity_id child(const activity_id& parent, std::uint64_t number) {
    return in_family(family_of(parent), number);
  }

  /// `may_found` is whether a Start without a parent has come with a reference.
  [[gnu::always_inline]] void enter(const activity_id& id, bool is_start, bool may_found) {
    activity = id;
    if (is_start) newest = id[1];
    if (is_start && may_found) seed = detail::root_family(id[1], family_of(id));
  }

 private:
  // As activity_ids.hpp has them, but in words, which stay in registers.
  static std::uint64_t family_of(const activity_id& id) { return in_family(id[0], id[1])[0]; }
  static activity_id in_family(std::uint64_t family, std::uint64_t number) {
    return {family ^ number * detail::activity_spread, number};
  }
};

/// The activities that a buffer has last had, by the low bits of their numbers.
class recent_activities {
 public:
  activity_id& at(std::uint64_t number) { return ids_[number % ids_.size()]; }

 private:
  std::array<activity_id, 1024> ids_{};
};

/// std::array's own comparison is a call of memcmp.
inline bool is_same(const activity_id& a, const activity_id& b) {
  return ((a[0] ^ b[0]) | (a[1] ^ b[1])) == 0;
}

}  // namespace evtrace::inline v1::etl::packing
