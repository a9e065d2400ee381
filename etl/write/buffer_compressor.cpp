#include "etl/write/buffer_compressor.hpp"

#include <zstd.h>

#include "etl/xpress/record_compressor.hpp"

namespace evtrace::inline v1::etl {

buffer_compressor::buffer_compressor(bool is_packed) {
  if (!is_packed) return;
  zstd_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!zstd_) throw std::bad_alloc{};
  // Level 1 would make the mix 40% smaller, but its recording a fifth slower.
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, -5);
}

/// Each stream gets a block of its own. A failure gives the size of the content.
std::size_t buffer_compressor::compress_streams(byte_view content) {
  const auto header = byte_reader{content}.read<packing::content_header>();
  ZSTD_CCtx_reset(zstd_.get(), ZSTD_reset_session_only);
  ZSTD_CCtx_setPledgedSrcSize(zstd_.get(), content.size());
  ZSTD_outBuffer out{room_.data(), room_.size(), 0};
  ZSTD_inBuffer in{content.data(), sizeof header, 0};
  const auto add = [&](std::size_t size, ZSTD_EndDirective then) {
    in.size += size;
    return ZSTD_compressStream2(zstd_.get(), &out, &in, then) == 0;
  };
  const bool is_done = add(header.commands_size, ZSTD_e_flush) &&
                       add(header.times_size, ZSTD_e_flush) &&
                       add(content.size() - in.size, ZSTD_e_end);
  return is_done ? out.pos : content.size();
}

stored_buffer buffer_compressor::compress(stored_buffer records) {
  if (zstd_ && records.is_plain()) return records;
  const std::size_t size = records.bytes.size();
  room_.resize(std::max(room_.size(), size + size / 8 + 16));
  const std::size_t compressed =
      zstd_ ? compress_streams(records.bytes) : compress_records(records.bytes, room_.data());
  if (compressed < size) records.bytes = byte_view{room_}.first(compressed);
  return records;
}

}  // namespace evtrace::inline v1::etl
