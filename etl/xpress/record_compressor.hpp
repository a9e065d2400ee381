#pragma once

#include <vector>

#include "etl/write/buffer.hpp"

namespace evtrace::inline v1::etl {

/// Writes XPRESS with little searching: each record is compared with the last one of its type, and
/// only longer differences are looked for elsewhere.
class record_compressor {
 public:
  /// `records` are whole event records and messages. `to` has room for an eighth more than they
  /// take, and 16 bytes. Returns the size of the result.
  static std::size_t compress(byte_view records, std::byte* to);

  /// Compressed, unless that is no smaller. The result lasts until the next call.
  stored_buffer pack(byte_view records);

 private:
  std::vector<std::byte> packed_;
};

}  // namespace evtrace::inline v1::etl
