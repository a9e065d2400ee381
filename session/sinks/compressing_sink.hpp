#pragma once

#include "etl/xpress/record_compressor.hpp"
#include "session/sinks/file_sink.hpp"

namespace evtrace::inline v1::collect {

/// Compresses buffers on a thread of its own, on their way to a file.
class compressing_sink final : public sink {
 public:
  compressing_sink(std::unique_ptr<file_sink> file, std::size_t buffer_size)
      : file_{std::move(file)}, buffer_size_{buffer_size} {}

  [[nodiscard]] bool has_room(std::size_t buffers) override;
  [[nodiscard]] overflow on_overflow() const override { return file_->on_overflow(); }
  void next_segment(std::uint64_t time, std::uint64_t events, std::uint64_t lost) override;
  void add(etl::buffer& full, std::uint64_t time) override;
  [[nodiscard]] bool wants_commit() const override { return uncommitted_ >= commit_size_; }
  void commit(etl::buffer& open, etl::commit_request request, completion done) override;
  void wait() override;
  [[nodiscard]] const etl::time_anchor& anchor() const override { return file_->anchor(); }
  [[nodiscard]] state current_state() const override { return file_->current_state(); }

 private:
  static constexpr std::size_t batch_size = 1 << 20;

  struct full_buffer {
    etl::buffer records;
    std::uint64_t time = 0;
  };

  /// Has the thread compress what has been added, and then run `then`.
  void hand_over(std::function<void()> then = {});

  std::unique_ptr<file_sink> file_;
  std::size_t buffer_size_;
  std::vector<full_buffer> filling_;  ///< The first `filled_`; the others are spare.
  std::size_t filled_ = 0;
  std::size_t uncommitted_ = 0;
  /// So many bytes have lately made one batch in the file, which is what a failed write costs.
  std::atomic<std::size_t> commit_size_ = batch_size;
  std::atomic<std::size_t> not_yet_in_file_ = 0;  ///< Buffers.

  // The thread's.
  std::vector<full_buffer> compressing_;
  etl::record_compressor compressor_;
  worker thread_{"evtrace-xpress"};
};

/// The file itself, or a compressing_sink in front of it, as the settings say.
std::unique_ptr<sink> compressed_if_asked(std::unique_ptr<file_sink> file,
                                          const session_settings& settings);

}  // namespace evtrace::inline v1::collect
