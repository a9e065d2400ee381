#pragma once

#include "etl/read/repeat_finder.hpp"

namespace evtrace::inline v1::etl {

/// A record, and where and when it was found.
struct located_record : record {
  std::size_t file = 0;                ///< Index among the merged files.
  const trace_file* source = nullptr;  ///< Null for the record of a live session.
  std::uint16_t processor = 0;
  bool follows_damage = false;  ///< Records may be missing before it.
  bool is_repeat = false;       ///< Another file has given this very record.
  std::uint64_t offset = 0;  ///< In a compressed buffer: the buffer's, plus the expanded position.
  logfile_header::moment time{};
  std::uint32_t milliseconds_per_cpu_tick = 0;

  [[nodiscard]] bool is_from_windows() const {
    return source != nullptr && !source->header().is_evtraces();
  }

  /// Puts its file and offset before a complaint about it.
  [[nodiscard]] std::string describe(std::string_view complaint) const {
    return source != nullptr ? source->describe(offset, complaint) : std::string{complaint};
  }
};

struct time_window {
  logfile_header::moment from{};
  logfile_header::moment to{INT64_MAX};
};

/// Reads the records of all processors of all files in time order, with one buffer of each in
/// memory. Of evtrace's files, only those whose time has come have one.
class record_merger {
 public:
  static constexpr std::size_t most_buffer_memory = std::size_t{1} << 30;

  /// The files must outlive it.
  record_merger(std::span<const trace_file> files, damage_handler report);

  /// Null at the end. The record is valid until the next call.
  const located_record* next();

  /// Passes over the buffers that lie outside, if they are marked as standing alone.
  void skip_outside(const time_window& wanted) { window_ = wanted; }

  /// From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  struct cursor {
    const trace_file* file;
    std::span<const buffer_place> ahead;
    const buffer_place* place = nullptr;
    std::vector<std::byte> storage{};
    byte_view rest{};
    located_record current{};
    std::size_t memory = 0;
    bool is_waiting =
        false;  ///< Nothing has been read, and `current` has the time of its file's start.
  };

  cursor* earliest();
  void begin(cursor& stream);
  void put_in_heap(cursor& stream);
  bool advance(cursor& stream);
  void skip_buffers(cursor& stream);

  damage_handler report_;
  time_window window_;
  std::optional<repeat_finder> repeats_;  ///< Only if some files overlap.
  std::vector<cursor> cursors_;
  std::vector<cursor*> heap_;
  cursor* delivered_ = nullptr;
  std::size_t memory_ = 0;
  std::size_t buffers_ = 0;
  std::size_t buffers_loaded_ = 0;
};

}  // namespace evtrace::inline v1::etl
