#pragma once

#include <algorithm>
#include <evtrace/detail/back_end/lane.hpp>
#include <evtrace/detail/back_end/linux/clock.hpp>
#include <span>

#include "sdk/shm/version.hpp"

// A session's shared memory. It holds no pointers, and all zeros is an empty pool.
//
//   pool_header | seats | schema index | schema bytes | chunk heads | collector's area | chunks
namespace evtrace::inline v1::detail {

inline constexpr std::size_t seat_count = 8192;
inline constexpr std::size_t schema_index_size = 32768;
inline constexpr std::size_t schema_bytes_size = 3 << 20;
inline constexpr std::uint32_t largest_chunk = 64 << 10;

/// What an .etl buffer needs beside a payload: its header, the event's, and a related activity.
inline constexpr std::uint32_t record_overhead = 72 + 80 + 24;

/// Bytes of the pool's file that are locked to show that their holder lives.
inline constexpr std::int64_t collector_lock_byte = 0;
inline constexpr std::int64_t command_lock_byte = 1;
constexpr std::int64_t process_lock_byte(std::uint32_t token) { return std::int64_t{token} + 1; }

/// In place of a seat's token. Any writer may take a parked seat, and carry on in its chunk.
inline constexpr std::uint32_t parked_token = UINT32_MAX;
/// The collector has taken the seat from an owner that has ended, and is about to free it.
inline constexpr std::uint32_t vacated_token = UINT32_MAX - 1;

enum process_mark : std::uint8_t {
  entry_is_whole = 1,
  is_child_of_fork = 2,
  is_exiting = 4  ///< Through exit() or the end of main.
};

/// Why an event is not in the trace. The numbers are stored in files.
enum class loss_cause : std::uint8_t {
  pool_full,
  too_large,
  nested_too_deep,
  not_attached,
  damaged,
  unfinished,
  not_written,
  refused
};
inline constexpr std::size_t loss_causes = 8;

struct loss_counter {
  std::atomic<std::uint64_t> count;
  std::atomic<std::uint64_t> first_ticks;  ///< Of the first since the collector last set it to 0.
  std::atomic<std::uint64_t> last_ticks;
};

enum pool_flag : std::uint8_t {
  always_set = 1 | 2,
  /// On this file system a lock ends when its file is closed, and so does not show who lives.
  locks_lapse = 4,
  counts_aarch64_cycles = 8
};

/// Fixed when the pool is made. Each process validates and keeps a copy.
struct pool_settings {
  std::uint32_t version;
  std::uint32_t chunk_size;
  std::uint32_t chunk_count;
  std::uint32_t collector_area_size;
  std::uint64_t blocking_deadline_ns;  ///< 0: drop when the pool is full.
  std::uint64_t cycle_counter;         ///< Not 0 if the ticks are those of x86-64.
};

struct pool_header {
  pool_settings settings;
  std::atomic<std::uint32_t> closed;
  std::atomic<std::uint32_t> last_process_token;
  std::atomic<std::uint32_t> seats_in_use;  ///< A high-water mark.
  std::atomic<std::uint32_t> schema_bytes_used;
  std::uint64_t flags;                        ///< Bits of pool_flag.
  std::uint32_t area_version;                 ///< Of the collector's area.
  std::atomic<std::uint32_t> entries_in_use;  ///< A high-water mark.

  alignas(64) std::atomic<std::uint32_t> last_ticket;  ///< Numbers the claims of chunks.
  std::atomic<std::uint32_t> wake_ticket;       ///< The claim that should wake the collector.
  std::atomic<std::uint32_t> collector_asleep;  ///< A futex.
  std::atomic<std::uint32_t> free_epoch;        ///< A futex, raised when chunks are freed.

  alignas(64) std::array<loss_counter, loss_causes> lost;
};

/// A slot of the hash table through which processes share one copy of each schema.
struct schema_entry {
  std::atomic<std::uint64_t> hash;
  std::atomic<std::uint32_t> offset_plus_one;
  std::atomic<std::uint32_t> size;  ///< Stored last: nonzero once the bytes are whole.
};

/// Who holds a chunk. All zeros while it is free.
struct chunk_claim {
  std::uint32_t seat = 0;    ///< Its index.
  std::uint32_t ticket = 0;  ///< Never 0 in a claim.

  [[nodiscard]] bool is_free() const { return *this == chunk_claim{}; }
  friend bool operator==(const chunk_claim&, const chunk_claim&) = default;
};

/// In a chunk's published position: its writer has moved on.
inline constexpr std::uint64_t chunk_sealed = std::uint64_t{1} << 63;

/// A lane's `position` or a chunk's `published`, taken apart. A write adds to it as one number.
struct chunk_position {
  explicit chunk_position(std::uint64_t word)
      : bytes{static_cast<std::uint32_t>(word)},
        events{static_cast<std::uint32_t>((word & ~chunk_sealed) / one_event)},
        sealed{(word & chunk_sealed) != 0} {}

  std::uint32_t bytes;
  std::uint32_t events;
  bool sealed;
};

struct alignas(64) chunk_head {
  std::atomic<chunk_claim> claim;
  std::atomic<std::uint64_t> published;
};

/// Whether a record's key is an event's. Any other but 0 is a kind of context record.
constexpr bool is_event_key(std::uint64_t key) { return key >> 63 != 0; }

/// Keys of the records that state context for the events after them. Every chunk begins with a
/// thread. back_end/lane.hpp has 2 and 3.
inline constexpr std::uint64_t thread_key = 1 << 16;  ///< A thread_record.

/// For the next event only: code_counts, then that many of module_place, then of u64 return
/// address.
inline constexpr std::uint64_t code_key = 4 << 16;

/// For the next event only: the trace_id of the W3C header that a span continues.
inline constexpr std::uint64_t trace_key = 5 << 16;

inline constexpr std::size_t most_frames = 96;
inline constexpr std::size_t most_modules = 16;

struct module_place {
  std::uint64_t schema_hash;
  std::uint64_t load_bias;
  std::uint64_t start;
  std::uint64_t size;

  friend bool operator==(const module_place&, const module_place&) = default;
};

struct code_counts {
  std::uint8_t modules;
  std::uint8_t frames;

  [[nodiscard]] std::size_t size() const {
    return sizeof *this + modules * sizeof(module_place) + frames * sizeof(std::uint64_t);
  }
};

struct thread_context {
  std::uint32_t process_id;
  std::uint32_t thread_id;
  std::array<char, 16> thread_name;
  std::array<char, 32> process_name;

  friend bool operator==(const thread_context&, const thread_context&) = default;
};

struct process_origin {
  std::uint32_t token;
  std::uint32_t pid_namespace;
};

struct thread_record {
  thread_context thread;
  process_origin origin;
};

struct pool_front {
  pool_header header;
  std::array<seat, seat_count> seats;
  std::array<schema_entry, schema_index_size> schema_index;
  std::array<std::atomic<std::uint64_t>, schema_bytes_size / 8> schema_words;
};

/// Finds the parts of a mapped pool.
struct pool_view {
  std::byte* base = nullptr;
  pool_settings settings{};

  [[nodiscard]] std::size_t collector_area_offset() const {
    return sizeof(pool_front) + settings.chunk_count * sizeof(chunk_head);
  }
  [[nodiscard]] std::size_t chunks_offset() const {
    const std::size_t end = collector_area_offset() + settings.collector_area_size;
    return (end + largest_chunk - 1) / largest_chunk * largest_chunk;
  }
  [[nodiscard]] std::size_t size() const {
    return chunks_offset() + std::size_t{settings.chunk_count} * settings.chunk_size;
  }
  [[nodiscard]] bool fits(std::size_t mapped) const {
    return settings.version == protocol_version && settings.chunk_count != 0 &&
           settings.chunk_size >= 1024 && settings.chunk_size <= largest_chunk && size() == mapped;
  }
  [[nodiscard]] std::size_t largest_payload() const {
    return settings.chunk_size - record_overhead;
  }

  [[nodiscard]] pool_front& front() const { return *reinterpret_cast<pool_front*>(base); }
  [[nodiscard]] pool_header& header() const { return front().header; }
  [[nodiscard]] bool has(pool_flag flag) const { return (header().flags & flag) != 0; }
  [[nodiscard]] cycle_counter_kind cycle_counter() const {
    if (settings.cycle_counter != 0) return cycle_counter_kind::x86_64;
    return has(counts_aarch64_cycles) ? cycle_counter_kind::aarch64 : cycle_counter_kind::none;
  }
  /// Otherwise this program gives the boot time.
  [[nodiscard]] bool counts_own_cycles() const {
    return own_cycle_counter != cycle_counter_kind::none && cycle_counter() == own_cycle_counter;
  }
  [[nodiscard]] std::span<seat> seats_in_use() const {
    return std::span{front().seats}.first(std::min<std::size_t>(header().seats_in_use, seat_count));
  }
  /// The seats whose `entry` has been used.
  [[nodiscard]] std::span<seat> entries_in_use() const {
    return std::span{front().seats}.first(
        std::min<std::size_t>(header().entries_in_use, seat_count));
  }
  [[nodiscard]] chunk_head& head(std::size_t index) const {
    return reinterpret_cast<chunk_head*>(base + sizeof(pool_front))[index];
  }
  [[nodiscard]] std::byte* chunk(std::size_t index) const {
    return base + chunks_offset() + index * settings.chunk_size;
  }
};

}  // namespace evtrace::inline v1::detail
