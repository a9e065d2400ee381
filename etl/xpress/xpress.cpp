#include "etl/xpress/xpress.hpp"

#include <algorithm>

namespace evtrace::inline v1::etl {
namespace {

/// A match's length comes in up to five ever wider steps. Two matches share the byte of the second.
class length_reader {
 public:
  std::size_t read(byte_reader& input, unsigned low_bits) {
    if (low_bits < 7) return low_bits + 3;
    const unsigned nibble = take_nibble(input);
    if (nibble < 15) return nibble + 10;
    const unsigned byte = input.read<std::uint8_t>();
    if (byte < 255) return byte + 25;
    const std::size_t word = input.read<std::uint16_t>();
    return (word != 0 ? word : input.read<std::uint32_t>()) + 3;
  }

 private:
  unsigned take_nibble(byte_reader& input) {
    half_used_ = !half_used_;
    if (!half_used_) return shared_ >> 4U;
    shared_ = input.read<std::uint8_t>();
    return shared_ & 15U;
  }

  unsigned shared_ = 0;
  bool half_used_ = false;
};

/// What a copy may read or write beyond its end.
constexpr std::size_t slack = 32;

/// `room` is what may be written at `to`.
void copy_match(std::byte* to, std::size_t distance, std::size_t length, std::size_t room) {
  if (distance >= slack && length + slack <= room) [[likely]] {
    std::size_t done = 0;
    do {
      std::memcpy(to + done, to + done - distance, slack);
    } while ((done += slack) < length);
    return;
  }
  for (std::size_t i = 0; i < length; ++i) to[i] = *(to + i - distance);
}

}  // namespace

std::size_t xpress_expand(byte_view packed, std::span<std::byte> into) {
  constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;
  byte_reader input{packed};
  length_reader lengths;
  std::size_t done = 0;
  std::uint64_t flags = top_bit;  // From the top, and then a 1 that marks their end.
  while (done < into.size()) {
    if (flags == top_bit) flags = std::uint64_t{input.read<std::uint32_t>()} << 32 | top_bit >> 32;
    const auto literals = static_cast<std::size_t>(std::countl_zero(flags));
    flags <<= literals;
    if (const byte_view rest = input.rest(); rest.size() >= slack && into.size() - done > slack)
        [[likely]] {
      std::memcpy(into.data() + done, rest.data(), slack);
      input.bytes(literals);
      done += literals;
    } else {
      const byte_view there = input.bytes(std::min({literals, rest.size(), into.size() - done}));
      std::ranges::copy(there, into.data() + done);
      done += there.size();
      if (there.size() < literals || done == into.size()) break;
    }
    if (flags == top_bit) continue;
    flags <<= 1;
    const unsigned token = input.read<std::uint16_t>();
    const std::size_t distance = (token >> 3) + 1;
    const std::size_t length = lengths.read(input, token & 7);
    if (input.failed() || distance > done || length > into.size() - done) break;
    copy_match(into.data() + done, distance, length, into.size() - done);
    done += length;
  }
  return done;
}

}  // namespace evtrace::inline v1::etl
