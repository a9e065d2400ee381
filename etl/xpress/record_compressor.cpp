#include "etl/xpress/record_compressor.hpp"

#include <algorithm>

#include "etl/format/layout.hpp"
#include "etl/xpress/xpress_writer.hpp"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace evtrace::inline v1::etl {
namespace {

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// A bit for each of the next 16 bytes that differs from the one `distance` before it.
unsigned differences(const std::byte* bytes, std::size_t distance) {
#ifdef __x86_64__
  return 0xFFFFU ^ static_cast<unsigned>(_mm_movemask_epi8(
                       _mm_cmpeq_epi8(load<__m128i>(bytes), load<__m128i>(bytes - distance))));
#else
  const auto of_word = [distance](const std::byte* word) {
    constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
    const std::uint64_t bits = load<std::uint64_t>(word) ^ load<std::uint64_t>(word - distance);
    const std::uint64_t nonzero_bytes = (((bits & low_bits) + low_bits) | bits) & ~low_bits;
    return static_cast<unsigned>(nonzero_bytes * 0x0002040810204081 >> 56);
  };
  return of_word(bytes) | of_word(bytes + 8) << 8;
#endif
}

constexpr std::size_t block = 16;

/// `first` is differences() at `bytes`. It stops at the last whole block within `most`.
std::size_t match_length(const std::byte* bytes, std::size_t distance, unsigned first,
                         std::size_t most) {
  std::size_t length = 0;
  for (most = std::min(most, xpress_writer::longest); first == 0;
       first = differences(bytes + length, distance)) {
    length += block;
    if (length + block > most) return length;
  }
  return length + static_cast<std::size_t>(std::countr_zero(first));
}

/// Where the last record of each type began. Types that collide only compress less well.
class last_of_type {
 public:
  /// How far back the record to compare with lies: that one, or else the previous. 0 if none is in
  /// reach.
  std::size_t distance_for(const std::byte* records, std::size_t at) {
    const std::byte* const record = records + at;
    const bool is_message = std::to_integer<std::uint8_t>(record[3]) == message_marker;
    const std::uint32_t type =
        is_message ? load<std::uint32_t>(record + sizeof(message_header))
                   : load<std::uint32_t>(record + offsetof(event_header, provider)) +
                         load<std::uint32_t>(record + offsetof(event_header, descriptor));
    std::size_t& same_type = starts_[type * 0x9E3779B1U >> 24];
    const std::size_t distance =
        at - (at - same_type <= xpress_writer::farthest ? same_type : previous_);
    same_type = previous_ = at;
    return distance <= xpress_writer::farthest ? distance : 0;
  }

 private:
  std::array<std::size_t, 256> starts_{};
  std::size_t previous_ = 0;
};

/// Where bytes were last seen that the record before did not have: an activity's id, or a text.
class recent_novelties {
 public:
  /// How far back the next four bytes also are, or 0.
  std::size_t distance_for(const std::byte* records, std::size_t at) {
    const auto next = load<std::uint32_t>(records + at);
    std::uint16_t& place = places_[next * 0x9E3779B1U >> 20];
    const std::size_t distance = static_cast<std::uint16_t>(at - place);
    place = static_cast<std::uint16_t>(at);
    return distance <= xpress_writer::farthest &&
                   load<std::uint32_t>(records + at - distance) == next
               ? distance
               : 0;
  }

 private:
  std::array<std::uint16_t, 1 << 12> places_{};  ///< Their low bits.
};

}  // namespace

std::size_t compress_records(byte_view records, std::byte* to) {
  const std::byte* const bytes = records.data();
  xpress_writer out{to};
  last_of_type types;
  recent_novelties novelties;
  std::size_t at = 0;
  std::size_t usual = 0;
  for (std::size_t next_record = 0; at + block <= records.size();) {
    for (; next_record <= at; next_record += align8(load<std::uint16_t>(bytes + next_record)))
      usual = types.distance_for(bytes, next_record);
    std::size_t distance = usual;
    unsigned differing = usual != 0 ? differences(bytes + at, usual) : UINT16_MAX;
    if ((differing & 0b111) != 0) {
      // A time or a counter, which is not worth a search.
      if ((differing & 0b11111100) == 0) {
        out.literal(bytes[at++]);
        if ((differing & 0b10) != 0) out.literal(bytes[at++]);
        continue;
      }
      distance = novelties.distance_for(bytes, at);
      if (distance == 0) {
        out.literal(bytes[at++]);
        continue;
      }
      differing = differences(bytes + at, distance);
    }
    // It may run on into the next records, which often follow in the same order again.
    const std::size_t length = match_length(bytes + at, distance, differing, records.size() - at);
    out.match(distance, length);
    at += length;
  }
  for (const std::byte last : records.subspan(at)) out.literal(last);
  return static_cast<std::size_t>(out.finish() - to);
}

}  // namespace evtrace::inline v1::etl
