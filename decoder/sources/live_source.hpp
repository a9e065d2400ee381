#pragma once

#include "decoder/sources/record_source.hpp"

namespace evtrace::inline v1::decode {

/// The records of a running session, a buffer at a time.
class live_source final : public record_source {
 public:
  explicit live_source(const etl::time_anchor& anchor)
      : clock_{{anchor.filetime}}, ticks_{anchor.ticks} {}

  /// The bytes must last until all their events have been consumed.
  void feed(byte_view records) {
    ++block_->serial;
    block_->buffers = {{nullptr, records.data()}};
    etl::scanner{*block_, clock_, ticks_}.scan(records, 0);
    rest_ = block_->records;
  }

  void set_clock_step(std::int64_t step) {
    clock_.origin.filetime += step - std::exchange(clock_step_, step);
  }
  [[nodiscard]] std::int64_t clock_step() const override { return clock_step_; }

  etl::record_run next(std::size_t max_records) override {
    const std::size_t count = std::min(rest_.size(), max_records);
    return {&block_, std::exchange(rest_, rest_.subspan(count)).first(count)};
  }

  [[nodiscard]] const etl::trace_clock& clock() const override { return clock_; }

 private:
  etl::trace_clock clock_;
  std::uint64_t ticks_;
  std::int64_t clock_step_ = 0;
  std::shared_ptr<etl::scanned_block> block_ = std::make_shared<etl::scanned_block>();
  std::span<const etl::scanned_record> rest_;
};

}  // namespace evtrace::inline v1::decode
