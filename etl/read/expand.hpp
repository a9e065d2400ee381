#pragma once

#include "etl/format/logfile_header.hpp"
#include "etl/pack/unpacker.hpp"
#include "etl/xpress/xpress.hpp"

namespace evtrace::inline v1::etl {

/// For a buffer that is not stored as it is. Returns how many bytes of `into` its records fill,
/// which is fewer than all if it is cut short or damaged.
inline std::size_t expand(buffer_form form, byte_view stored, std::span<std::byte> into,
                          bool is_whole = true) {
  return form.is_packed ? unpack(stored, into, is_whole) : xpress_expand(stored, into);
}

}  // namespace evtrace::inline v1::etl
