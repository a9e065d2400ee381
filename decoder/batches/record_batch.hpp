#pragma once

#include "decoder/event_stream.hpp"
#include "decoder/filter/event_filter.hpp"

namespace evtrace::inline v1::decode {

/// Some learned records with their bytes, few enough to stay in a core's cache.
class record_batch {
 public:
  struct entry {
    learned_record record;
    selection selected;
    std::uint32_t depth = 0;  ///< For a printing_output.
  };

  /// Replaces them by the stream's next. False if it has no more after those.
  bool fill(event_stream& events, event_filter& filter);

  [[nodiscard]] std::span<entry> entries() { return std::span{entries_}.first(count_); }

 private:
  static constexpr std::size_t most_records = 512;
  /// Also counts what the records hold in vectors, of which decoding makes far more.
  static constexpr std::size_t full_weight = 128 << 10;
  /// Or in time every entry would keep the memory of the deepest stack.
  static constexpr std::size_t most_kept_addresses = 256;

  std::vector<entry> entries_;
  std::size_t count_ = 0;
  std::vector<std::byte> bytes_;
  decoded_event scratch_;
};

}  // namespace evtrace::inline v1::decode
