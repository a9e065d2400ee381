#pragma once

#include <vector>

#include "etl/write/buffer.hpp"

namespace evtrace::inline v1::etl {

/// Writes XPRESS without searching for matches: each record is compared with the last one of its
/// type, from which it usually differs in a few bytes.
class record_compressor {
 public:
  /// `records` are whole event records and messages. `to` has room for an eighth more than they
  /// take, and 16 bytes. Returns the size of the result.
  std::size_t compress(byte_view records, std::byte* to);

  /// Compressed, unless that is no smaller. The result lasts until the next call.
  stored_buffer pack(byte_view records);

 private:
  std::vector<std::byte> packed_;
  std::vector<std::uint8_t> equal_bits_;
};

}  // namespace evtrace::inline v1::etl
