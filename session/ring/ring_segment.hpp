#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "writer/sinks/sink.hpp"

namespace evtrace::inline v1::collect {

/// Precedes each buffer in a ring's memory. One that stores nothing begins a segment, and
/// trace_totals follow it. One that does not expand holds a kept_head, and then records.
struct ring_entry {
  std::uint32_t stored = 0;
  std::uint32_t expanded = 0;
};

/// Of what a ring keeps beside its events: a Start that would else be overwritten, or a definition.
struct kept_head {
  /// In the number of an event that sampling has left out of the ring.
  static constexpr std::uint64_t only_copy = std::uint64_t{1} << 63;

  std::uint64_t number = 0;  ///< Among the session's events, from 1. It is 0 for a definition.
  std::uint64_t time = 0;
};

/// An event, behind all that it needs but its definition.
struct kept_event : kept_head {
  std::vector<std::byte> records;
};

/// Bytes whose offsets only grow, and wrap around.
struct ring_memory {
  std::span<std::byte> bytes;

  void write(std::uint64_t offset, byte_view from) const {
    const std::size_t at = offset % bytes.size();
    const std::size_t first = std::min(from.size(), bytes.size() - at);
    etl::put(bytes.data() + at, from.first(first));
    etl::put(bytes.data(), from.subspan(first));
  }

  [[nodiscard]] std::vector<std::byte> read(std::uint64_t offset, std::size_t size) const {
    const std::size_t at = offset % bytes.size();
    const std::size_t first = std::min(size, bytes.size() - at);
    std::vector<std::byte> copy(size);
    etl::put(copy.data(), bytes.subspan(at, first), bytes.first(size - first));
    return copy;
  }
};

/// A part of a ring that decodes alone. Snapshots share it with the ring, which runs on.
class ring_segment {
 public:
  ring_segment(const ring_memory& memory, std::uint64_t offset, const trace_totals& before)
      : begin{offset}, earlier{before}, memory_{memory} {}

  /// Its first bytes, also after the ring has overwritten them. Any thread may call this.
  std::vector<std::byte> read(std::size_t size) {
    const std::scoped_lock lock{mutex_};
    if (rescued_.empty()) return memory_.read(begin, size);
    return {rescued_.begin(), rescued_.begin() + static_cast<std::ptrdiff_t>(size)};
  }

  /// Before it is overwritten: keeps so many bytes for the snapshots that hold it.
  void rescue(std::size_t size) {
    const std::scoped_lock lock{mutex_};
    rescued_ = memory_.read(begin, size);
  }

  const std::uint64_t begin;
  const trace_totals earlier;
  std::atomic<bool> has_kept = false;

 private:
  ring_memory memory_;
  std::mutex mutex_;
  std::vector<std::byte> rescued_;
};

}  // namespace evtrace::inline v1::collect
