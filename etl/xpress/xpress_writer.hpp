#pragma once

#include <bit>

#include "etl/write/put.hpp"

namespace evtrace::inline v1::etl {

/// Encodes the literals and matches that xpress_expand() decodes.
class xpress_writer {
 public:
  static constexpr std::size_t farthest = 8192;
  static constexpr std::size_t shortest = 3;
  static constexpr std::size_t longest = 32768;

  explicit xpress_writer(std::byte* to) : flags_at_{to}, out_{to + 4} {}

  void literal(std::byte value) {
    *out_++ = value;
    flag(0);
  }

  void match(std::size_t distance, std::size_t length) {
    const std::size_t extra = length - shortest;
    out_ = put(out_,
               static_cast<std::uint16_t>((distance - 1) << 3 | std::min<std::size_t>(extra, 7)));
    if (extra >= 7) nibble(std::min<std::size_t>(extra - 7, 15));
    if (extra >= 22) *out_++ = static_cast<std::byte>(std::min<std::size_t>(extra - 22, 255));
    if (extra >= 277) out_ = put(out_, static_cast<std::uint16_t>(extra));
    flag(1);
  }

  /// The unused flags are set, which tells a decoder without a size that the data has ended.
  std::byte* finish() {
    const int unused = 32 - (static_cast<int>(std::bit_width(flags_)) - 1);
    put(flags_at_, static_cast<std::uint32_t>(((flags_ + 1) << unused) - 1));
    return out_;
  }

 private:
  void nibble(std::size_t value) {
    if (half_used_ == nullptr) {
      half_used_ = out_++;
      *half_used_ = static_cast<std::byte>(value);
    } else {
      *half_used_ |= static_cast<std::byte>(value << 4);
      half_used_ = nullptr;
    }
  }

  void flag(std::uint64_t bit) {
    flags_ = flags_ << 1 | bit;
    if (flags_ >> 32 == 0) [[likely]]
      return;
    put(flags_at_, static_cast<std::uint32_t>(flags_));
    flags_at_ = out_;
    out_ += 4;
    flags_ = 1;
  }

  std::byte* flags_at_;
  std::byte* out_;
  std::byte* half_used_ = nullptr;
  std::uint64_t flags_ = 1;  ///< Behind a leading 1, which counts them.
};

}  // namespace evtrace::inline v1::etl
