#pragma once

#include "etl/read/scanner.hpp"

namespace evtrace::inline v1::etl {

/// Where a record is stored. A live session has no source and no buffer.
struct record_origin {
  const trace_file* source = nullptr;
  const buffer_entry* buffer = nullptr;
  std::uint32_t file = 0;      ///< The source's index among the merged files.
  std::uint32_t position = 0;  ///< Among the expanded records of the buffer.
};

inline record_origin place_of(const scanned_record& found, const scanned_block& block) {
  const auto& [buffer, start] = block.buffers[found.buffer];
  return {block.source, buffer, block.file, static_cast<std::uint32_t>(found.bytes - start)};
}

/// All of a record, and where and when it was found.
struct located_record : record, record_origin {
  std::uint16_t processor = 0;
  moment time{};

  /// The scanner has checked the bytes.
  void assign(byte_view bytes, const record_origin& place, nanoseconds when,
              const trace_clock& clock) {
    take_record(bytes, pointer_size_of(place.source), *this);
    static_cast<record_origin&>(*this) = place;
    processor = buffer != nullptr ? buffer->processor : 0;
    const bool is_saturated =
        std::abs(when) >= trace_clock::farthest && has_ticks && source != nullptr;
    time = is_saturated ? source->header().time_of(header.ticks) : clock.at(when);
  }

  void assign(const scanned_record& found, const scanned_block& block, const trace_clock& clock) {
    assign({found.bytes, found.size}, place_of(found, block), found.time, clock);
  }

  [[nodiscard]] bool is_from_windows() const {
    return source != nullptr && !source->header().is_evtraces();
  }

  /// In a compressed buffer it is the buffer's offset, plus the expanded position.
  [[nodiscard]] std::uint64_t offset() const {
    return buffer != nullptr ? buffer->offset + sizeof(buffer_header) + position : 0;
  }

  [[nodiscard]] std::uint32_t milliseconds_per_cpu_tick() const {
    return source != nullptr ? source->header().front.timer_resolution / 10'000 : 0;
  }

  /// Puts its file and offset before a complaint about it.
  [[nodiscard]] std::string describe(std::string_view complaint) const {
    return source != nullptr ? source->describe(offset(), complaint) : std::string{complaint};
  }
};

}  // namespace evtrace::inline v1::etl
