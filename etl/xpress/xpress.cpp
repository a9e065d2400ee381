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

}  // namespace

std::size_t xpress_expand(byte_view packed, std::span<std::byte> into) {
  byte_reader input{packed};
  length_reader lengths;
  std::size_t done = 0;
  std::uint32_t flags = 0;
  for (int flags_left = 0; done < into.size(); --flags_left, flags <<= 1) {
    if (flags_left == 0) {
      flags = input.read<std::uint32_t>();
      flags_left = 32;
    }
    if (flags >> 31 == 0) {
      into[done] = input.read<std::byte>();
      if (input.failed()) break;
      ++done;
      continue;
    }
    const unsigned token = input.read<std::uint16_t>();
    const std::size_t distance = (token >> 3) + 1;
    const std::size_t length = lengths.read(input, token & 7);
    if (input.failed() || distance > done || length > into.size() - done) break;
    std::byte* const to = into.data() + done;
    if (distance >= length) {
      std::memcpy(to, to - distance, length);
    } else {
      for (std::size_t i = 0; i < length; ++i) to[i] = *(to + i - distance);
    }
    done += length;
  }
  return done;
}

}  // namespace evtrace::inline v1::etl
