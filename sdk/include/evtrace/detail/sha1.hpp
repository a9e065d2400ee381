#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace evtrace::inline v1::detail {

/// SHA-1 that runs at compile time, where a provider's name becomes its GUID.
class sha1 {
 public:
  constexpr void add(std::uint8_t byte) {
    std::uint32_t& word = block_[length_ % 64 / 4];
    word = word << 8 | byte;
    if (++length_ % 64 == 0) compress();
  }

  constexpr std::array<std::uint8_t, 20> finish() {
    const std::uint64_t bits = length_ * 8;
    add(0x80);
    while (length_ % 64 != 56) add(0);
    for (int shift = 56; shift >= 0; shift -= 8) add(static_cast<std::uint8_t>(bits >> shift));
    std::array<std::uint8_t, 20> digest{};
    for (std::size_t i = 0; i < digest.size(); ++i) {
      digest[i] = static_cast<std::uint8_t>(state_[i / 4] >> (24 - i % 4 * 8));
    }
    return digest;
  }

 private:
  static constexpr std::uint32_t mix(std::size_t round, std::uint32_t b, std::uint32_t c,
                                     std::uint32_t d) {
    if (round < 20) return ((b & c) | (~b & d)) + 0x5A827999;
    if (round < 40) return (b ^ c ^ d) + 0x6ED9EBA1;
    if (round < 60) return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
    return (b ^ c ^ d) + 0xCA62C1D6;
  }

  constexpr void compress() {
    auto s = state_;
    for (std::size_t i = 0; i < 80; ++i) {
      std::uint32_t& word = block_[i % 16];
      if (i >= 16) {
        word = std::rotl(block_[(i - 3) % 16] ^ block_[(i - 8) % 16] ^ block_[(i - 14) % 16] ^ word,
                         1);
      }
      const std::uint32_t next = std::rotl(s[0], 5) + mix(i, s[1], s[2], s[3]) + s[4] + word;
      s = {next, s[0], std::rotl(s[1], 30), s[2], s[3]};
    }
    for (std::size_t i = 0; i < s.size(); ++i) state_[i] += s[i];
  }

  std::array<std::uint32_t, 5> state_{0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
  std::array<std::uint32_t, 16> block_{};
  std::uint64_t length_ = 0;
};

}  // namespace evtrace::inline v1::detail
