#pragma once

#include <memory>

#include "etl/write/buffer_compressor.hpp"
#include "support/worker.hpp"
#include "writer/sinks/sink.hpp"

namespace evtrace::inline v1::collect {

/// Compresses buffers on a thread of its own, on their way to a file or a ring.
class compressing_sink final : public sink {
 public:
  compressing_sink(std::unique_ptr<storing_sink> next, bool is_packed, std::size_t buffer_size)
      : next_{std::move(next)}, buffer_size_{buffer_size}, compressor_{is_packed} {}

  [[nodiscard]] bool has_room(std::size_t buffers) override;
  [[nodiscard]] overflow on_overflow() const override { return next_->on_overflow(); }
  [[nodiscard]] bool wants_definitions() const override { return next_->wants_definitions(); }
  void next_segment(const trace_totals& so_far) override;
  void add(etl::buffer& full, std::uint64_t time) override;
  [[nodiscard]] bool wants_commit() const override { return uncommitted_ >= commit_size_; }
  void commit(etl::buffer& open, etl::commit_request request, completion done) override;
  void wait() override;
  [[nodiscard]] const etl::time_anchor& anchor() const override { return next_->anchor(); }
  [[nodiscard]] state current_state() const override { return next_->current_state(); }

 private:
  static constexpr std::size_t batch_size = 1 << 20;

  struct full_buffer {
    std::vector<std::byte> storage;
    etl::stored_buffer records{{}};
    std::uint64_t time = 0;
  };

  /// Has the thread compress what has been added, and then run `then`.
  void hand_over(std::function<void()> then = {});

  std::unique_ptr<storing_sink> next_;
  std::size_t buffer_size_;
  std::vector<full_buffer> filling_;  ///< The first `filled_`; the others are spare.
  std::size_t filled_ = 0;
  std::size_t uncommitted_ = 0;
  /// So many bytes have lately made one batch in the file, which is what a failed write costs.
  std::atomic<std::size_t> commit_size_ = batch_size;
  std::atomic<std::size_t> not_yet_stored_ = 0;  ///< Buffers.

  // The thread's.
  std::vector<full_buffer> compressing_;
  etl::buffer_compressor compressor_;
  worker thread_{"evtrace-shrink"};
};

/// The sink itself, or a compressing_sink in front of it.
std::unique_ptr<sink> compressed_if_asked(std::unique_ptr<storing_sink> next, etl::buffer_form form,
                                          std::size_t buffer_size);

}  // namespace evtrace::inline v1::collect
