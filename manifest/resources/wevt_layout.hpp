#pragma once

#include <array>
#include <bit>

#include "base/model/model.hpp"

// The WEVT_TEMPLATE resource. Offsets count from its start, and 0 stands for none. A name is a u32
// size that includes itself, UTF-16, a zero, and padding to 4 bytes.
namespace evtrace::inline v1::model::wevt {

using offset = std::uint32_t;
using message_id = std::uint32_t;
inline constexpr message_id no_message = UINT32_MAX;

consteval std::uint32_t tag(std::string_view letters) {
  return std::bit_cast<std::uint32_t>(std::array{letters[0], letters[1], letters[2], letters[3]});
}

struct file_header {
  std::uint32_t magic = tag("CRIM");
  std::uint32_t size = 0;
  std::uint16_t major = 5;
  std::uint16_t minor = 1;
  std::uint32_t providers = 0;
};

struct provider_entry {
  guid id;
  offset at;
};

struct provider_header {
  std::uint32_t magic = tag("WEVT");
  std::uint32_t size = 0;
  message_id message = no_message;
  std::uint32_t lists = 0;
};

enum class list_kind : std::uint32_t {
  levels,
  tasks,
  opcodes,
  keywords,
  events,
  channels,
  maps,
  templates,
  queries,
  filters,
  event_attributes = 12,
  provider_attributes
};

struct list_entry {
  list_kind kind;
  offset at;
};

/// The lists of events and filters have one more word before their entries.
struct list_header {
  std::uint32_t magic;
  std::uint32_t size;
  std::uint32_t count;
};

struct channel_entry {
  std::uint32_t is_imported;
  offset name;
  std::uint32_t value;
  message_id message;
};

/// An opcode's value has its task in the lower 16 bits.
struct level_or_opcode_entry {
  std::uint32_t value;
  message_id message;
  offset name;
};

struct task_entry {
  std::uint32_t value;
  message_id message;
  guid event_guid;
  offset name;
};

struct keyword_entry {
  std::uint64_t value;
  message_id message;
  offset name;
};

struct filter_entry {
  std::uint32_t value;  ///< Its version is the second byte.
  message_id message;
  offset name;
  offset layout;
};

struct map_header {
  std::uint32_t magic;
  std::uint32_t size;
  offset name;
  std::uint32_t is_of_bits;
  std::uint32_t count;
};

struct map_entry {
  std::uint32_t value;
  message_id message;
};

/// Pairs of names follow it.
struct query_header {
  std::uint32_t magic;
  std::uint32_t size;
  offset name;
  offset format;
  std::uint32_t count;
};

/// Binary XML follows it.
struct template_header {
  static constexpr std::uint32_t of_event_data = 1;
  static constexpr std::uint32_t of_user_data = 2;

  std::uint32_t magic = tag("TEMP");
  std::uint32_t size = 0;
  std::uint32_t top_level = 0;
  std::uint32_t all = 0;  ///< With the members of structs, which come last.
  offset properties = 0;
  std::uint32_t form = of_event_data;
  guid id{};
};

struct property_entry {
  enum flag : std::uint32_t {
    is_struct = 1,
    fixed_length = 2,
    length_in_field = 4,
    fixed_count = 8,
    count_in_field = 16
  };

  std::uint32_t flags = 0;
  std::uint16_t types = 0;  ///< In, then out. For a struct, the index of its first member.
  std::uint16_t members = 0;
  offset map = 0;
  std::uint16_t count = 0;
  std::uint16_t length = 0;
  offset name = 0;
};

struct event_entry {
  event_descriptor descriptor;
  message_id message;
  offset layout;
  offset opcode;
  offset level;
  offset task;
  std::uint32_t keyword_count;
  offset keywords;
  offset channel;
};

/// Its text is terminated, and has no size before it.
struct attribute_entry {
  enum kind : std::uint32_t {
    event_name = 0x11,  ///< These two have the event's version and id in the bytes above.
    event_pair = 0x12,
    provider_name = 0x10000001,
    control_guid = 0x20000001,
    group_guid = 0x20000002
  };

  std::uint32_t what;
  offset value;
};

static_assert(sizeof(provider_entry) == 20 && sizeof(task_entry) == 28 &&
              sizeof(template_header) == 40 && sizeof(property_entry) == 20 &&
              sizeof(event_entry) == 48);

}  // namespace evtrace::inline v1::model::wevt
