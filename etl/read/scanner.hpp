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
    std::array<std::uint64_t, 5> header;
    std::string_view description;

    friend bool operator==(const shape_key&, const shape_key&) = default;
    friend std::size_t hash_value(const shape_key& key) {
      const std::hash<std::string_view> hash;
      return hash(as_text(object_bytes(key.header))) + hash(key.description);
    }
  };

  struct known_shape {
    shape_key key;
    std::uint32_t number;
  };

  bool scan_event(byte_view bytes, scanned_record& into);
  bool scan_statement(byte_view bytes, scanned_record& into);
  const char* scan_any(byte_view bytes, scanned_record& into) const;
  scanned_record* grow();
  std::uint32_t number_of(const shape_key& key, std::uint64_t hint);
  [[nodiscard]] nanoseconds time_of(std::uint64_t ticks) const;

  scanned_block& block_;
  trace_clock clock_;
  bool is_evtraces_;
  std::uint64_t ticks_at_origin_;
  std::array<std::pair<known_shape, known_shape>, 128> recent_{};
  boost::unordered_flat_map<shape_key, std::uint32_t> shapes_;
};

}  // namespace evtrace::inline v1::etl
