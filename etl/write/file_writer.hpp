#pragma once

#include <atomic>
#include <memory>

#include "etl/format/logfile_header.hpp"
#include "etl/write/buffer.hpp"
#include "etl/write/sector_file.hpp"
#include "support/files.hpp"
#include "support/worker.hpp"

namespace evtrace::inline v1::etl {

/// How far a file has been written: enough to carry on from there in another process.
struct file_position {
  std::uint64_t length = 0;       ///< Of the finished buffers.
  std::uint64_t buffers = 0;      ///< How many those are.
  std::uint64_t open_used = 0;    ///< Bytes of records in one more buffer, which may still grow.
  std::uint64_t last_buffer = 0;  ///< Where the last finished one starts.

  [[nodiscard]] std::uint64_t end(std::uint64_t buffer_size) const {
    return length + (open_used != 0 ? buffer_size : 0);
  }
};

enum class commit_kind : std::uint8_t {
  data,   ///< Only write what is pending.
  flush,  ///< Also bring the header up to date, which leaves a valid .etl file.
  close
};

struct commit_request {
  commit_kind kind = commit_kind::data;
  std::uint64_t ticks = 0;
  std::uint64_t events_lost = 0;
  bool has_crash = false;
  std::int64_t clock_step = 0;
};

/// Streams buffers into an .etl file, many to a write, on a thread of its own while the next fill.
/// After a failure the file keeps what it had at the last commit, and later data is discarded.
class file_writer {
 public:
  static constexpr std::size_t batch_size = 1 << 20;

  /// Called on the writing thread, with whether the data arrived and how far the file reaches.
  using completion = std::function<void(bool written, const file_position&)>;

  /// Writes the header before it returns.
  file_writer(std::unique_ptr<sector_file> file, file_identity identity);

  /// Carries on a file from `position`, dropping what lies beyond, and refills the open buffer.
  file_writer(std::unique_ptr<sector_file> file, file_identity identity,
              const file_position& position, buffer& open);

  /// They must be plain, or in the identity's form.
  void add(const stored_buffer& records, std::uint64_t ticks);
  [[nodiscard]] bool batch_is_full() const { return staged_ >= batch_size; }

  /// Starts to write all that was added, and then `open`. Until the close, that buffer is
  /// rewritten in place when it has grown, so that flushing a quiet trace does not bloat it.
  void commit(buffer& open, const commit_request& request, completion done);
  void wait() { io_.wait(); }
  /// Carries on as if a write had failed.
  void give_up(std::string reason);

  // Any thread may call these.
  [[nodiscard]] std::uint64_t length() const { return length_; }
  [[nodiscard]] bool is_direct() const { return file_->is_direct(); }
  [[nodiscard]] bool failed() const { return failed_; }

  /// Empty until failed().
  [[nodiscard]] std::string failure() const { return failed_ ? failure_ : ""; }

 private:
  struct batch;
  std::size_t stage(const stored_buffer& records, std::uint64_t ticks);
  void finish_buffer(const stored_buffer& records, std::uint64_t ticks);
  void submit(std::size_t open_size, std::size_t open_used, const commit_request& request,
              completion done);
  void write_batch(const batch& work, bool is_commit);
  void write_data(const batch& work);
  void mark_as_closed(std::span<std::byte> scratch);
  void roll_back(std::span<std::byte> scratch);
  [[nodiscard]] std::uint64_t end_of(const file_position& position) const {
    return position.end(identity_.buffer_size);
  }

  file_identity identity_;
  std::unique_ptr<sector_file> file_;
  mapping header_{identity_.buffer_size, "the trace's header"};
  mapping filling_{batch_size + 4 * std::size_t{identity_.buffer_size}, "the write buffer"};
  mapping writing_{filling_.bytes().size(), "the write buffer"};
  std::uint64_t base_ = 0;  ///< The file offset of filling_.
  std::size_t staged_ = 0;
  std::uint64_t buffers_ = 1;
  std::uint64_t last_buffer_ = 0;
  std::atomic<std::uint64_t> length_ = 0;  ///< base_ + staged_.

  // The writing thread's.
  file_position written_;
  file_position committed_;  ///< What the last commit reported, and a failure returns to.
  std::string failure_;
  std::atomic<bool> failed_ = false;
  worker io_{"evtrace-io"};
};

}  // namespace evtrace::inline v1::etl
