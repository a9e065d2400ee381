#pragma once

#include <deque>

#include "writer/sinks/sink.hpp"

namespace evtrace::inline v1::collect {

/// Hands records to a reader on another thread. When it falls behind, events are dropped and
/// counted.
class live_sink : public sink {
 public:
  explicit live_sink(const etl::time_anchor& anchor) : anchor_{anchor} {}

  [[nodiscard]] bool has_room(std::size_t /*buffers*/) override {
    return queued_bytes_ < most_queued_bytes;
  }
  [[nodiscard]] overflow on_overflow() const override { return overflow::drop_event; }
  void add(etl::buffer& full, std::uint64_t time) override;
  void commit(etl::buffer& open, etl::commit_request request, completion done) override;
  [[nodiscard]] const etl::time_anchor& anchor() const override { return anchor_; }
  [[nodiscard]] state current_state() const override { return {.bytes = total_bytes_}; }

  [[nodiscard]] std::int64_t clock_step() const { return clock_step_; }

  /// The next records; empty if none came in time. False once the session has ended and all is
  /// taken.
  bool take(std::vector<std::byte>& records, std::chrono::milliseconds patience);

 private:
  static constexpr std::size_t most_queued_bytes = 32 << 20;

  etl::time_anchor anchor_;
  std::uint64_t total_bytes_ = 0;
  std::atomic<std::size_t> queued_bytes_ = 0;
  std::atomic<std::int64_t> clock_step_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::vector<std::byte>> queue_;
  bool closed_ = false;
};

}  // namespace evtrace::inline v1::collect
