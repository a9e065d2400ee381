#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <evtrace/detail/wire/wire_types.hpp>
#include <evtrace/guid.hpp>

// The structures of Microsoft's .etl format. A file is buffers laid end to end; a buffer is a
// header, records at multiples of 8, then filler.
namespace evtrace::inline v1::etl {

constexpr std::size_t align8(std::size_t size) { return (size + 7) & ~std::size_t{7}; }

inline constexpr std::size_t largest_record = UINT16_MAX;
inline constexpr std::size_t largest_buffer = 16 << 20;
/// A packed buffer expands to no more, unless the file's buffers are larger.
inline constexpr std::size_t max_packed_buffer = 256 << 10;
inline constexpr std::byte filler{0xFF};

/// WMI_BUFFER_HEADER.
struct buffer_header {
  /// On the first buffer, and the last of a closed file.
  static constexpr std::uint16_t flush_marker = 0x01;
  static constexpr std::uint16_t wide_processor_index = 0x20;
  static constexpr std::uint16_t compressed = 0x40;
  static constexpr std::uint16_t header_type = 4;
  static constexpr std::uint32_t xpress_state = 3;
  /// "EVTSOLO1", evtrace's own mark in the first link: no later buffer needs this one's records.
  static constexpr std::uint64_t stands_alone = 0x314F4C4F53545645;

  std::uint32_t size;  ///< On disk.
  std::uint32_t saved_offset;
  std::uint32_t current_offset;
  std::uint32_t reference_count;
  std::uint64_t ticks;
  std::uint64_t sequence;
  std::uint64_t clock;
  std::uint16_t processor;
  std::uint16_t logger_id;
  std::uint32_t state;  ///< In the first buffer, also the compression algorithm.
  std::uint32_t used;   ///< With this header, and before compression.
  std::uint16_t flags;
  std::uint16_t type;
  /// In evtrace's files the second is 0, or ticks. No span that is open as the buffer begins is
  /// older.
  std::array<std::uint64_t, 2> links;
};
static_assert(sizeof(buffer_header) == 72 && offsetof(buffer_header, used) == 0x30);

/// Byte 2 of a record. Each pair differs in the width of the payload's pointers.
enum class header_type : std::uint8_t {
  message = 0x00,
  system32 = 0x01,
  system64 = 0x02,
  compact32 = 0x03,
  compact64 = 0x04,
  classic32 = 0x0A,
  instance32 = 0x0B,
  perfinfo32 = 0x10,
  perfinfo64 = 0x11,
  event32 = 0x12,
  event64 = 0x13,
  classic64 = 0x14,
  instance64 = 0x15
};

/// Byte 3 of a record.
inline constexpr std::uint8_t typed_marker = 0xC0;
inline constexpr std::uint8_t message_marker = 0x90;
/// On the first record of a packed file, so that other readers refuse it. Later versions are
/// higher.
inline constexpr std::uint8_t packed_marker = 0xE1;

/// EVENT_HEADER.
struct event_header {
  static constexpr std::uint16_t has_items = 0x01;
  static constexpr std::uint16_t private_session = 0x02;
  static constexpr std::uint16_t string_only = 0x04;

  std::uint16_t size = 0;
  header_type type = header_type::event64;
  std::uint8_t marker = typed_marker;
  std::uint16_t flags = 0;
  std::uint16_t property = 0;
  std::uint32_t thread_id = 0;
  std::uint32_t process_id = 0;
  std::uint64_t ticks = 0;
  guid provider{};
  detail::event_descriptor descriptor{};
  std::uint32_t kernel_time = 0;
  std::uint32_t user_time = 0;
  guid activity{};
};
static_assert(sizeof(event_header) == 80 && offsetof(event_header, descriptor) == 0x28);

enum class item_type : std::uint16_t {
  related_activity = 1,
  terminal_session = 3,
  stack32 = 5,
  stack64 = 6,
  event_schema = 11,
  provider_traits = 12
};

/// Starts each extended item. Its data follows, padded to a multiple of 8.
struct item_header {
  std::uint16_t size;
  item_type type;
  std::uint16_t more;
  std::uint16_t data_size;
};

constexpr std::size_t padded_data_size(const item_header& item) {
  return std::max(align8(item.data_size) + sizeof item, std::size_t{item.size}) - sizeof item;
}

/// The start of a system, compact or perfinfo record.
struct kernel_header {
  std::uint8_t version;
  std::uint8_t counters;
  header_type type;
  std::uint8_t marker;
  std::uint16_t size;
  std::uint8_t opcode;
  std::uint8_t group;
};

struct system_header {
  kernel_header head;
  std::uint32_t thread_id;
  std::uint32_t process_id;
  std::uint64_t ticks;
  std::uint32_t kernel_time;
  std::uint32_t user_time;
};
static_assert(sizeof(system_header) == 32);

/// EVENT_TRACE_HEADER.
struct classic_header {
  std::uint16_t size;
  header_type type;
  std::uint8_t marker;
  std::uint8_t opcode;
  std::uint8_t level;
  std::uint16_t version;
  std::uint32_t thread_id;
  std::uint32_t process_id;
  std::uint64_t ticks;
  guid event_class;
  std::uint32_t kernel_time;
  std::uint32_t user_time;
};
static_assert(sizeof(classic_header) == 48);

/// The start of a WPP message. Its options say what follows.
struct message_header {
  static constexpr std::uint16_t has_sequence = 0x01;
  static constexpr std::uint16_t has_guid = 0x02;
  static constexpr std::uint16_t has_component = 0x04;
  static constexpr std::uint16_t has_ticks = 0x08;
  static constexpr std::uint16_t has_room_for_ticks = 0x10;
  static constexpr std::uint16_t has_thread = 0x20;
  static constexpr std::uint16_t pointer32 = 0x40;
  static constexpr std::uint16_t pointer64 = 0x80;

  std::uint16_t size;
  header_type type;
  std::uint8_t marker;
  std::uint16_t number;
  std::uint16_t options;
};

/// A WPP message with the options that evtrace gives its log statements.
struct statement_header {
  static constexpr std::uint16_t options = message_header::has_guid | message_header::has_ticks |
                                           message_header::has_thread | message_header::pointer64;

  message_header front;
  guid message_id;
  std::uint64_t ticks;
  std::uint32_t thread_id;
  std::uint32_t process_id;
};
static_assert(sizeof(statement_header) == 40);

/// TRACE_LOGFILE_HEADER, up to its two pointer-sized fields.
struct logfile_front {
  static constexpr std::uint32_t sequential = 0x1;
  static constexpr std::uint32_t circular = 0x2;
  static constexpr std::uint32_t compressed = 0x04000000;
  static constexpr std::uint32_t one_stream = 0x10000000;

  std::uint32_t buffer_size;
  std::array<std::uint8_t, 4> version;
  std::uint32_t os_build;
  std::uint32_t processors;
  std::int64_t end_time;
  std::uint32_t timer_resolution;
  std::uint32_t maximum_file_size;
  std::uint32_t mode;
  std::uint32_t buffers_written;
  std::uint32_t start_buffers;
  std::uint32_t pointer_size;
  std::uint32_t events_lost;
  std::uint32_t cpu_mhz;
};
static_assert(sizeof(logfile_front) == 0x38);

/// The rest of it. The session's and the file's name follow, in UTF-16.
struct logfile_back {
  std::array<std::byte, 176> time_zone;
  std::int64_t boot_time;
  std::int64_t ticks_per_second;
  std::int64_t start_time;
  std::uint32_t clock_type;
  std::uint32_t buffers_lost;
};
static_assert(sizeof(logfile_back) == 208);

/// Starts each piece of a manifest that travels in a trace, by EventSource's convention.
struct manifest_envelope {
  static constexpr std::uint16_t event_id = 0xFFFE;
  static constexpr std::uint8_t opcode = 0xFE;
  static constexpr std::uint64_t keywords = 0x00FFFFFFFFFFFFFF;
  static constexpr detail::event_descriptor descriptor{
      .id = event_id, .version = 1, .opcode = opcode, .task = event_id, .keywords = keywords};
  static constexpr std::size_t largest_piece = 0xFF00;

  std::uint8_t format = 1;
  std::uint8_t major = 1;
  std::uint8_t minor = 0;
  std::uint8_t magic = 0x5B;
  std::uint16_t pieces = 0;
  std::uint16_t index = 0;
};

}  // namespace evtrace::inline v1::etl
