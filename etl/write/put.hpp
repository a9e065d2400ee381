#pragma once

#include <cstring>

#include "base/text.hpp"

namespace evtrace::inline v1::etl {

/// Copies values and byte views one after another, and returns their end.
template <class... Pieces>
inline std::byte* put(std::byte* to, const Pieces&... pieces) {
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
