#pragma once

#include <cstring>
#include <vector>

#include "base/text.hpp"
#include "etl/format/layout.hpp"

namespace evtrace::inline v1::etl {

/// A buffer's records as they go into a file: compressed if they take less than `expanded_size`.
struct stored_buffer {
  stored_buffer(byte_view records) : stored_buffer{records, records.size()} {}
  stored_buffer(byte_view stored, std::size_t expanded) : bytes{stored}, expanded_size{expanded} {}

  byte_view bytes;
  std::size_t expanded_size;
  bool stands_alone = false;
  std::uint64_t spans_since = 0;
};

/// The records of one buffer while it fills. The file writer adds the header and the filler.
class buffer {
 public:
  explicit buffer(std::size_t size) : bytes_(size - sizeof(buffer_header)) {}

  [[nodiscard]] bool empty() const { return used_ == 0; }
  [[nodiscard]] std::size_t capacity() const { return bytes_.size(); }
  [[nodiscard]] std::size_t room() const { return bytes_.size() - used_; }
  [[nodiscard]] byte_view records() const { return {bytes_.data(), used_}; }

  /// Space for a record of 8 bytes or more that fits, with its padding zeroed.
  std::byte* append(std::size_t size) {
    std::byte* const record = bytes_.data() + used_;
    used_ += align8(size);
    std::memset(bytes_.data() + used_ - 8, 0, 8);
    return record;
  }

  /// It holds what the records of later buffers are decoded by.
  void mark_as_needed() { is_needed_ = true; }

  /// No span that is open as it begins is older.
  void mark_spans_since(std::uint64_t ticks) { spans_since_ = ticks; }

  /// Its records, or `packed` in their place.
  [[nodiscard]] stored_buffer stored(stored_buffer packed) const {
    packed.stands_alone = !is_needed_;
    packed.spans_since = spans_since_;
    return packed;
  }
  [[nodiscard]] stored_buffer stored() const { return stored(records()); }

  void clear() {
    used_ = 0;
    is_needed_ = false;
    spans_since_ = 0;
  }

 private:
  std::vector<std::byte> bytes_;
  std::size_t used_ = 0;
  bool is_needed_ = false;
  std::uint64_t spans_since_ = 0;
};

/// Copies values and byte views one after another, and returns their end.
template <class... Pieces>
std::byte* put(std::byte* to, const Pieces&... pieces) {
  const auto put_one = [&to]<class Piece>(const Piece& piece) {
    if constexpr (std::is_convertible_v<Piece, byte_view>) {
      const byte_view bytes = piece;
      if (!bytes.empty()) std::memcpy(to, bytes.data(), bytes.size());
      to += bytes.size();
    } else {
      std::memcpy(to, &piece, sizeof piece);
      to += sizeof piece;
    }
  };
  (put_one(pieces), ...);
  return to;
}

}  // namespace evtrace::inline v1::etl
