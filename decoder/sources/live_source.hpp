#pragma once

#include "decoder/sources/record_source.hpp"

namespace evtrace::inline v1::decode {

/// The records of a running session, a buffer at a time.
class live_source final : public record_source {
 public:
  explicit live_source(const etl::time_anchor& anchor) : anchor_{anchor} {}

  /// The bytes must last until next() has given null.
  void feed(byte_view records) { rest_ = records; }

  const etl::located_record* next() override {
    if (rest_.empty() || etl::take_record(rest_, 8, record_) != nullptr) return nullptr;
    record_.time = {anchor_.filetime_of(record_.header.ticks),
                    static_cast<std::uint32_t>((record_.header.ticks - anchor_.ticks) % 100)};
    return &record_;
  }

  [[nodiscard]] bool is_complete() const override { return false; }

 private:
  etl::time_anchor anchor_;
  byte_view rest_;
  etl::located_record record_;
};

}  // namespace evtrace::inline v1::decode
