#pragma once

#include "etl/write/buffer.hpp"

struct ZSTD_CCtx_s;

namespace evtrace::inline v1::etl {

/// Compresses the buffers of a plain file with XPRESS, and those of a packed one with zstd.
class buffer_compressor {
 public:
  explicit buffer_compressor(bool is_packed);

  /// It stays as it is if that is no larger. The result lasts until the next call.
  stored_buffer compress(stored_buffer records);

 private:
  std::size_t compress_streams(byte_view content);

  std::shared_ptr<ZSTD_CCtx_s> zstd_;  ///< Null for XPRESS.
  std::vector<std::byte> room_;
};

}  // namespace evtrace::inline v1::etl
