#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "etl/read/record.hpp"
#include "etl/read/trace_file.hpp"

namespace evtrace::inline v1::etl {

/// What every question needs of a record. The rest stays in its bytes.
struct scanned_record {
  nanoseconds time;
  const std::byte* bytes;
  guid activity;
  guid related;
  std::uint32_t thread;
  std::uint32_t process;
  /// Equal for the records of a block that have one process and one description, so that only the
  /// first needs to be understood. It is 0 for those that must be read one by one.
  std::uint32_t shape;
  std::uint16_t size;
  std::uint8_t buffer;  ///< Among those of its block.
  bool follows_damage;  ///< Records may be missing before it.
};

/// Some buffers of one processor of one file, and the records in them.
struct scanned_block {
  static constexpr std::size_t max_buffers = 64;
  /// The time of the first records, if they state none. They take it from the block before.
  static constexpr nanoseconds no_time = INT64_MIN;

  struct buffer {
    const buffer_entry* place = nullptr;  ///< Null in a live session.
    const std::byte* start = nullptr;
  };

  std::uint64_t serial = 0;
  std::uint32_t file = 0;              ///< Its index among the merged files.
  const trace_file* source = nullptr;  ///< Null in a live session.
  std::vector<buffer> buffers;
  std::vector<std::vector<std::byte>> storage;  ///< By buffer. It may have more.
  std::vector<scanned_record> room;
  std::span<scanned_record> records;  ///< They are at the start of `room`.
  std::uint32_t shapes = 1;
  std::vector<std::string> damage;  ///< For whoever takes the block to report.
  bool ends_in_damage = false;
};

/// Lists the records of one block. It needs no earlier record, so any thread may scan any block.
class scanner {
 public:
  /// `ticks` are those at the clock's origin. Only a block without a file needs them.
  scanner(scanned_block& block, const trace_clock& clock, std::uint64_t ticks = 0);

  /// Reads and expands the block's buffers, and scans them.
  void load_and_scan();
  /// Returns null at the end of the records, or else what is wrong at the front of `bytes`.
  const char* scan(byte_view& bytes, std::uint8_t buffer);

 private:
  /// All that a record's type depends on.
  struct shape_key {
    using words [[gnu::vector_size(16)]] = std::uint64_t;

    words id;
    words descriptor;
    std::uint64_t form;  ///< It holds the size of the description.
    std::string_view description;

    [[gnu::always_inline]] friend bool operator==(const shape_key& a, const shape_key& b) {
      const words differences = (a.id ^ b.id) | (a.descriptor ^ b.descriptor);
      return (differences[0] | differences[1] | (a.form ^ b.form)) == 0 &&
             (b.description.empty() || a.description == b.description);
    }

    friend std::size_t hash_value(const shape_key& key) {
      const std::hash<std::string_view> hash;
      return hash(as_text(object_bytes(key).first(offsetof(shape_key, description)))) +
             hash(key.description);
    }
  };

  struct known_shape {
    shape_key key;
    std::uint32_t number;
  };
  using recent_shapes = std::array<known_shape, 2>;  ///< The newer is first.

  scanned_record* scan_usual(byte_view& bytes, std::uint8_t buffer, scanned_record* next);
  bool scan_event(byte_view bytes, scanned_record& into);
  bool scan_statement(byte_view bytes, scanned_record& into);
  bool scan_origin(byte_view bytes, std::size_t ticks, std::size_t thread,
                   scanned_record& into) const;
  const char* scan_any(byte_view bytes, scanned_record& into) const;
  std::uint32_t number_of(const shape_key& key, std::uint64_t hint);
  std::uint32_t look_up(recent_shapes& recent, shape_key key);

  scanned_block& block_;
  trace_clock clock_;
  bool is_evtraces_;
  std::uint64_t ticks_at_origin_;
  std::array<recent_shapes, 128> recent_{};
  boost::unordered_flat_map<shape_key, std::uint32_t> shapes_;
};

}  // namespace evtrace::inline v1::etl
