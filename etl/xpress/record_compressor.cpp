#include "etl/xpress/record_compressor.hpp"

#include <algorithm>

#include "etl/xpress/xpress_writer.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace evtrace::inline v1::etl {
namespace {

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// Sets a bit for each byte that equals the one `distance` before it. `size` is a multiple of 8.
void compare_words(const std::byte* bytes, std::size_t size, std::size_t distance,
                   std::uint8_t* bits) {
  constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
  for (std::size_t at = 0; at < size; at += 8) {
    const std::uint64_t differences =
        load<std::uint64_t>(bytes + at) ^ load<std::uint64_t>(bytes + at - distance);
    const std::uint64_t zero_bytes =
        ~(((differences & low_bits) + low_bits) | differences | low_bits);
    bits[at / 8] = static_cast<std::uint8_t>(zero_bytes * 0x0002040810204081 >> 56);
  }
}

#ifdef __x86_64__
[[gnu::target("avx2")]] void compare_vectors(const std::byte* bytes, std::size_t size,
                                             std::size_t distance, std::uint8_t* bits) {
  std::size_t at = 0;
  for (; at + 32 <= size; at += 32) {
    const int equal = _mm256_movemask_epi8(_mm256_cmpeq_epi8(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + at)),
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + at - distance))));
    std::memcpy(bits + at / 8, &equal, 4);
  }
  compare_words(bytes + at, size - at, distance, bits + at / 8);
}
#endif

auto best_comparison() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return compare_vectors;
#endif
  return compare_words;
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

/// Encodes records that all have the same distance, so that a match can run from one into the next.
void encode_run(xpress_writer& writer, byte_view run, std::size_t distance, std::uint8_t* bits) {
  static const auto compare = best_comparison();
  std::fill_n(bits, distance == 0 ? run.size() / 8 : 0, 0);
  if (distance != 0) compare(run.data(), run.size(), distance, bits);
  std::fill_n(bits + run.size() / 8, 8, 0);
  xpress_writer out = writer;  // A copy, which the compiler can keep in registers.
  std::size_t done = 0;
  for (std::size_t word = 0; word * 64 <= run.size(); ++word) {
    for (std::uint64_t differing = ~load<std::uint64_t>(bits + word * 8); differing != 0;
         differing &= differing - 1) {
      const std::size_t at = word * 64 + static_cast<std::size_t>(std::countr_zero(differing));
      while (at - done >= xpress_writer::shortest) {
        const std::size_t length = std::min(at - done, xpress_writer::longest);
        out.match(distance, length);
        done += length;
      }
      for (const std::size_t end = std::min(at + 1, run.size()); done < end; ++done)
        out.literal(run[done]);
      if (at == run.size()) break;
    }
  }
  writer = out;
}

}  // namespace

stored_buffer record_compressor::pack(byte_view records) {
  packed_.resize(std::max(packed_.size(), records.size() + records.size() / 8 + 16));
  const std::size_t size = compress(records, packed_.data());
  return {size < records.size() ? byte_view{packed_}.first(size) : records, records.size()};
}

std::size_t record_compressor::compress(byte_view records, std::byte* to) {
  equal_bits_.resize(std::max(equal_bits_.size(), records.size() / 8 + 8));
  xpress_writer writer{to};
  last_of_type history;
  std::size_t run_start = 0;
  std::size_t run_distance = 0;
  for (std::size_t at = 0; at < records.size();
       at += align8(load<std::uint16_t>(records.data() + at))) {
    const std::size_t distance = history.distance_for(records.data(), at);
    if (distance == run_distance) continue;
    encode_run(writer, records.subspan(run_start, at - run_start), run_distance,
               equal_bits_.data());
    run_start = at;
    run_distance = distance;
  }
  encode_run(writer, records.subspan(run_start), run_distance, equal_bits_.data());
  return static_cast<std::size_t>(writer.finish() - to);
}

}  // namespace evtrace::inline v1::etl
