#pragma once

#include "etl/read/located_record.hpp"
#include "etl/read/repeat_finder.hpp"
#include "support/job_pool.hpp"

namespace evtrace::inline v1::etl {

struct time_window {
  moment from{};
  moment to{INT64_MAX};

  [[nodiscard]] bool is_all() const { return from == moment{} && to == moment{INT64_MAX}; }
};

/// Records that follow each other, in time and in their block.
struct record_run {
  /// A copy keeps the block's bytes. Otherwise they last until the next run is asked for.
  const std::shared_ptr<scanned_block>* block = nullptr;
  std::span<const scanned_record> records{};
  bool is_repeat = false;  ///< Another file has given these very records.

  [[nodiscard]] bool ends_its_block() const { return &records.back() == &(*block)->records.back(); }
};

/// Gives the records of all processors of all files in time order, while helper threads scan the
/// blocks that come next. Of evtrace's files, only those whose time has come take any memory.
class record_merger {
 public:
  static constexpr std::size_t max_buffer_memory = std::size_t{1} << 30;

  /// The files must outlive it.
  record_merger(std::span<const trace_file> files, const trace_clock& clock, damage_handler report);

  void use_helpers(std::size_t threads) { helpers_ = threads; }
  /// Passes over the buffers that lie outside, if they are marked as standing alone.
  void skip_outside(const time_window& wanted) { window_ = wanted; }

  /// It has at most so many records, and none only at the end.
  record_run next(std::size_t max_records);

  /// Reads each record that is left, repeats too.
  void for_each_record(const std::function<void(const located_record&)>& visit);

  /// From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  struct cursor {
    const trace_file* file;
    std::uint32_t index;  ///< Of the file.
    std::span<const buffer_entry> ahead;
    nanoseconds time;  ///< Of the next record. Until one has been read, of the file's start.
    std::size_t memory;
    std::uint64_t group;                    ///< Equal for the files that may hold the same events.
    nanoseconds complete_from = INT64_MIN;  ///< Of a snapshot that keeps older events.
    bool has_begun = false;
    const buffer_entry* previous = nullptr;
    std::vector<std::pair<std::shared_ptr<scanned_block>, std::future<void>>> ordered{};
    std::shared_ptr<scanned_block> block{};
    std::span<const scanned_record> rest{};
  };

  cursor* earliest();
  void begin(cursor& stream);
  void put_in_heap(cursor& stream);
  bool advance(cursor& stream);
  void order_blocks(cursor& stream, std::size_t count);
  void skip_buffers(cursor& stream);
  std::shared_ptr<scanned_block> unused_block();

  trace_clock clock_;
  damage_handler report_;
  time_window window_;
  std::size_t helpers_ = 0;
  std::optional<repeat_finder> repeats_;  ///< Only if some files overlap.
  std::vector<cursor> cursors_;
  std::vector<cursor*> heap_;
  cursor* delivered_ = nullptr;
  std::vector<std::shared_ptr<scanned_block>> blocks_;
  std::uint64_t blocks_ordered_ = 0;
  std::size_t streams_open_ = 0;
  std::size_t memory_ = 0;
  std::size_t buffers_ = 0;
  std::size_t buffers_passed_ = 0;
  job_pool jobs_;  ///< It is last, so that its threads end before what they use.
};

}  // namespace evtrace::inline v1::etl
